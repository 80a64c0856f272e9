singletons:
  Total: { sum: { type: int32, replicate: true } }
outsideState:
  LedgerState: { $reserve: 400, $library: '@acme/ledger@2.1' }
inputs:
  Deposit: { amount: uint8 }
