components:
  Spark: { x: float32, age: uint16 }
  Lit:

filters:
  Sparks: { include: [Spark] }
  Burning: { include: [Spark, Lit] }
