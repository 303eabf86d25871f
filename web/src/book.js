// The one script of ours that every page loads. The rest load when they are needed.
import {closeDrawersOnTap, followTheReader} from "./contents.js";
import {nameNotebooks} from "./downloads.js";
import {offerToEnlarge} from "./enlarge.js";
import {exercise} from "./exercise/bench.js";
import {showProgress} from "./exercise/progress.js";
import {fitInlineFormulas, markCutFormulas} from "./overflow.js";
import {keepThePlace} from "./place.js";
import {offerPreviews} from "./previews.js";
import {slider} from "./slider.js";

const LIVE = {exercise, slider};

for (const block of document.querySelectorAll("[data-live]")) {
  LIVE[block.dataset.live](block, JSON.parse(block.dataset.settings));
}
showProgress();
nameNotebooks();
offerToEnlarge();
offerPreviews();
markCutFormulas(document);
closeDrawersOnTap();
followTheReader();
keepThePlace(fitInlineFormulas);
