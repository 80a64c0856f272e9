components:
  Bag:
    units: { type: uint16, maxLength: 4 }
    goal: { type: int32, optional: true }
    friends: { type: entity, maxLength: 2 }
singletons:
  Queue: { units: { type: uint16, maxLength: 4 }, goal: { type: int32, optional: true } }
inputs:
  Order: { units: { type: uint16, maxLength: 4 }, goal: { type: int32, optional: true } }
  Draft: { $from: server, units: { type: uint16, maxLength: 4 }, goal: { type: int32, optional: true } }
signals:
  Ordered: { units: { type: uint16, maxLength: 4 }, goal: { type: int32, optional: true } }
  Struck: { $identity: [victim], x: int16, victim: uint8 }
