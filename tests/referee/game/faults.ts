export const FaultKind = { Throw: 1, Exit: 2, ExitOnce: 3, HangOnce: 4, Wait: 5 } as const;

/** Names a file. The faults that happen once remove it, and `Wait` lasts as long as it does. */
export const FAULT_FILE_VARIABLE = 'RETICK_TEST_FAULT_FILE';
