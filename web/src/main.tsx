// The page of `trilude serve`, and of the files that `review --html` and `match` write.

import { render } from "preact";
import { App, Page } from "./app";
import { embedded } from "./embedded";
import { http } from "./http";
import "./style/index.css";
import { Engine } from "./transport";

const page = embedded();
const root = document.body.appendChild(document.createElement("div"));
root.id = "app";

if (page) {
  render(<Page page={page} />, root);
} else {
  let isLost = false;
  const engine = http((reached) => {
    if (isLost !== reached) return;
    isLost = !reached;
    show();
  });
  const show = () =>
    render(
      <Engine.Provider value={engine}>
        <App isLost={isLost} />
      </Engine.Provider>,
      root,
    );
  show();
}
