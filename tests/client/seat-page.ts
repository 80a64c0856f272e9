/** Takes the seat that an earlier page left, says so in the title, and holds one of its own. */
import { tabResumeStore } from '../../ts/client/link/resume-store.js';

const found = tabResumeStore.take('room');
const release = tabResumeStore.hold(['asked', 'room'], {
  room: 'den',
  resumeToken: `${found?.resumeToken ?? ''}x`,
});
addEventListener('leave', release);
document.title = found?.resumeToken ?? 'none';
