components:
  Sign: { words: { type: text, maxLength: 8 }, raw: { type: string, maxLength: 8 } }
singletons:
  Board: { $replicate: true, words: { type: text, maxLength: 8 }, lines: uint32 }
playerResources:
  Player: { name: { type: text, maxLength: 8 } }
tables:
  Lines: { $reserve: 4, words: { type: text, maxLength: 8 } }
inputs:
  Chat: { words: { type: text, maxLength: 8 }, after: uint8 }
  Status: { $held: true, words: { type: text, maxLength: 8 } }
signals:
  Spoke: { words: { type: text, maxLength: 8 } }
