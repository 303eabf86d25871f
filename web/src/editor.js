// CodeMirror, which takes the place of an exercise's text box when that is first used.
import {defaultKeymap, history, historyKeymap, indentWithTab} from "@codemirror/commands";
import {pythonLanguage} from "@codemirror/lang-python";
import {
  bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting,
} from "@codemirror/language";
import {Annotation} from "@codemirror/state";
import {EditorView, keymap, lineNumbers} from "@codemirror/view";
import {tags} from "@lezer/highlight";

const COLOURS = HighlightStyle.define([
  {tag: tags.keyword, color: "var(--book-result)", fontWeight: "bold"},
  {tag: [tags.number, tags.bool, tags.null], color: "var(--book-exercise)"},
  {tag: tags.string, color: "var(--book-definition)"},
  {tag: tags.comment, color: "var(--pst-color-text-muted)", fontStyle: "italic"},
]);
const NOT_TYPED = Annotation.define();

// Returns a function that sets the text, which `typed` does not hear of.
function replaceTextBox(box, typed) {
  const focused = document.activeElement === box;
  const view = new EditorView({
    doc: box.value,
    selection: {anchor: box.selectionStart, head: box.selectionEnd},
    extensions: [
      pythonLanguage, syntaxHighlighting(COLOURS), bracketMatching(),
      indentUnit.of("    "), indentOnInput(), lineNumbers(), history(),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({"aria-label": box.getAttribute("aria-label"), tabindex: "0"}),
      EditorView.updateListener.of(({docChanged, transactions, state}) => {
        if (docChanged && !transactions[0].annotation(NOT_TYPED)) typed(state.doc.toString());
      }),
    ],
  });
  box.after(view.dom);
  if (focused) view.focus(); // before the box goes, so that a phone's keyboard stays
  box.remove();
  return insert => view.dispatch({
    changes: {from: 0, to: view.state.doc.length, insert},
    annotations: NOT_TYPED.of(true),
  });
}

(globalThis.bookData ??= {})["_static/editor.js"] = replaceTextBox;
