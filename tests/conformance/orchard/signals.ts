import { ECSSignal, Signal } from 'retick';

@ECSSignal()
export class HarvestSignal extends Signal<{ slot: number; fruit: number }> {}

/** Repeats each input that a system read, so that a test can see what the system saw. */
@ECSSignal()
export class EchoSignal extends Signal<{ input: string; from: number; seq: number; value: number }> {}
