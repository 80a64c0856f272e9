/** What the panel, the inspector and the dev player share. */
export const THEME = `
:host {
  all: initial;
  color-scheme: dark;
  color: #dce3ee;
  font: 12px/1.45 ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
  --ground: #0d1118; --raised: #1a212d; --line: #2c3646; --dim: #93a1b5; --accent: #5eb1ff; --good: #7ee787; --bad: #ff6b6b;
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
h1 { margin: 0; font-size: 13px; }
details { padding: 6px 10px; border-top: 1px solid var(--line); }
summary { cursor: pointer; color: var(--accent); font-weight: bold; }
details[open] > summary { margin-bottom: 4px; }
button, select {
  font: inherit; color: inherit; padding: 3px 8px; cursor: pointer;
  background: var(--raised); border: 1px solid var(--line); border-radius: 4px;
}
button:hover:enabled { border-color: var(--accent); }
button:disabled { opacity: 0.45; cursor: default; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th { color: var(--dim); font-weight: normal; text-align: left; }
td, th { padding: 0 4px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
tr[tabindex] { cursor: pointer; }
tr[tabindex]:hover, tr.selected { background: #24405f; }
tr.heading { color: var(--accent); }
tr.swatched td:first-child::before { content: '■ '; color: var(--swatch); }
.figures td:nth-child(odd), .dim { color: var(--dim); }
.good { color: var(--good); }
.bad { color: var(--bad); }
tr.bad { background: #4a151b; color: #ffb3b3; }
.row { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; margin: 4px 0; }
.grow { flex: 1; min-width: 0; }
.slider { display: flex; gap: 6px; align-items: center; }
.slider span { color: var(--dim); min-width: 7ch; }
.slider input { flex: 1; min-width: 40px; width: 40px; accent-color: var(--accent); }
.slider output { width: 7ch; text-align: right; white-space: nowrap; }
.graph { position: relative; margin: 2px 0 4px; background: var(--raised); border-radius: 3px; }
.graph canvas { display: block; width: 100%; height: 44px; }
.graph .scale { position: absolute; top: 1px; left: 4px; color: var(--dim); text-shadow: 0 0 3px #000; }
.scroll { max-height: 150px; overflow-y: auto; margin: 4px 0; background: var(--raised); border-radius: 3px; }
.entities td:first-child { width: 9ch; }
.costs td:last-child { width: 11ch; text-align: right; }
.hashes th:first-child { width: 8ch; }
.hashes th:last-child { width: 24ch; }
`;
