// The newest deposits are in a plain array, and a column follows from them.
import { AbstractInputProvider } from 'retick';
import { Deposit, LedgerState, Total } from './gen/core.js';

export class Ledger extends LedgerState {
  amounts = [7];

  save(): Uint8Array {
    return Uint8Array.from(this.amounts);
  }

  load(bytes: Uint8Array): void {
    this.amounts = [...bytes];
  }
}

export class DepositSystem {
  static readonly inject = [AbstractInputProvider, Ledger, Total];
  static readonly writes = [Total];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly ledger: Ledger,
    private readonly total: Total,
  ) {}

  update(tick: number): void {
    const { amounts } = this.ledger;
    for (const { data } of this.inputs.collectTickRPCs(tick, Deposit)) amounts.push(data.amount);
    if (amounts.length > 20) amounts.splice(0, 7);
    this.total.sum += amounts.reduce((sum, amount) => sum + amount, 0);
  }
}

export { schema } from './gen/core.js';
export const systems = [DepositSystem];
export const config = { maxEntities: 8 };
