components:
  A: { value: int32 }
  B: { value: int32 }
  C: { value: int32 }
  D: { value: int32 }
  E: { value: int32 }
  Tag:
