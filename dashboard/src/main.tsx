import "uplot/dist/uPlot.min.css";
import "./style/theme.css";
import "./style/base.css";
import "./style/parts.css";
import { render } from "preact";
import { takeKey } from "./gateway/key";
import { Shell } from "./shell/Shell";

takeKey();
// Pasting a new address over an open page changes only its fragment, which loads nothing.
addEventListener("hashchange", () => {
  if (takeKey()) location.reload();
});
render(<Shell />, document.getElementById("dashboard") ?? document.body);
