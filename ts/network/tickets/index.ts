export { signTicket, type TicketClaims } from './sign-ticket.js';
