/** The wire between clients and relays. Internal: no entry point of the package exports it whole. */
export * from './bulk-sender.js';
export { fromHex, ProtocolError, toHex } from './bytes.js';
export type * from './client-messages.js';
export * from './codec.js';
export * from './constants.js';
export * from './datagram.js';
export * from './digest.js';
export * from './environment.js';
export * from '../../simulation/inputs/log-entry.js';
export type * from './relay-messages.js';
export * from './stream.js';
export { decodeStretch, encodeStretch, type LogProof, type Stretch } from './stretch-field.js';
export * from './token-bucket.js';
export * from './transfer.js';
