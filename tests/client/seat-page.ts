/** Takes the seat that an earlier page left, says so in the title, and holds one of its own. */
import { TabResumeStore } from '../../ts/network/client/link/resume-store.js';

const store = new TabResumeStore();
const found = store.take('room');
const release = store.hold(['asked', 'room'], { room: 'den', resumeToken: `${found?.resumeToken ?? ''}x` });
addEventListener('leave', release);
document.title = found?.resumeToken ?? 'none';
