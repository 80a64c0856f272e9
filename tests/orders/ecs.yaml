enums:
  Stance: [Hold, Chase]
structs:
  Stop: { at: vec2, stance: Stance }
components:
  Unit: { $replicate: true, x: float32, y: float32, orders: uint32 }
singletons:
  Army:
    $replicate: true
    picked: list<entity>
    route: { type: Stop, maxLength: 4 }
    largestOrder: uint32
inputs:
  Order: { units: { type: list<entity>, maxLength: 1000 }, x: float32, y: float32 }
  Plan:
    note: { type: text, maxLength: 40 }
    stops: { type: list<Stop>, maxLength: 4 }
    speed: { type: uint8, min: 2, optional: true }
    ranks: { type: uint16, min: 1, maxLength: 3 }
    flags: { type: bool, maxLength: 2 }
    last: float32
  Keys: { $held: true, down: { type: list<uint8>, min: 1, maxLength: 6 } }
signals:
  Ordered: { ranks: { type: list<uint16>, maxLength: 3 } }
