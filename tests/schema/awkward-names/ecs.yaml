# Legal names that JavaScript, TypeScript or the engine also use.
x-fields: &fields
  async: int8
  declare: int8
  get: int8
  id: int8
  length: int8
  name: int8
  readonly: int8
  schemaName: int8
  set: int8
  then: int8
  type: int8
  unsafe: int8
  world: int8
  _pad: int8
projectName: "*/ '\"` ${1} \\ \n </script> \u2028"
components: { Component: *fields, Array, Error, Symbol, options, type }
singletons: { Map: *fields }
playerResources: { Set: *fields }
inputs: { Input: *fields }
signals: { Signal: *fields }
filters: { Filter: { include: [Component] } }
