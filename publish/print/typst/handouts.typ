// What the sheets and the slides add to blocks.typ.
#import "blocks.typ": blue, fault, grey

#let sheet-title(name) = {
  set par(justify: false)
  text(fill: blue, size: 12pt)[#sys.inputs.title: #lower(sys.inputs.kind)]
  heading(level: 1, text(size: 19pt, hyphenate: false, name))
  line(length: 100%, stroke: 1.2pt + blue)
  text(size: 9.5pt, fill: grey)[
    Numbers and notation are those of the book, and more stars mean more work. The
    statements, equations and figures that the exercises cite are repeated at the end.
    Do the coding exercises in the page's notebook, where `check` tries your answer. \
    Text under CC BY 4.0, by #sys.inputs.author.
  ]
}

#let sheet-part(name) = heading(level: 2, name)

// A slide's text is as wide as the book's, so every formula that fits there fits here.
#let (width, height) = (15.8cm, 7.7cm)
// Tall content is set on a wider slide, which is then scaled down.
#let shrinkings = range(100, 151, step: 5).map(percent => percent / 100)
// The 8pt is for what hangs below the last baseline, which `measure` leaves out.
#let fits(body, factor) = measure(body, width: width * factor).height + 8pt <= height * factor

#let title-slide(name) = page(header: none, footer: none, align(horizon, {
  set par(justify: false)
  text(size: 12pt, fill: blue, sys.inputs.title)
  heading(level: 1, text(size: 22pt, hyphenate: false, name))
  line(length: 100%, stroke: 1.2pt + blue)
  text(size: 8pt, fill: grey)[By #sys.inputs.author. CC BY 4.0.]
}))

#let slide(origin, clue, title, body) = page(
  header: text(size: 11.5pt, weight: "bold", fill: blue, title),
  context {
    let factor = shrinkings.find(factor => fits(body, factor))
    if factor == none { fault(origin, clue, "this is too long for a slide") } else {
      let content = block(width: width * factor, height: height * factor, align(horizon, body))
      place(top + left, scale(100% / factor, origin: top + left, reflow: true, content))
    }
  },
)

#let large(body) = align(center, text(size: 18pt, {
  set par(justify: false)
  body
}))

#let opening(body) = block(below: 1em, {
  set par(justify: false)
  text(size: 13pt, body)
})

// The whole proof if it is short. Otherwise its idea, and the statements that it cites.
#let proof-or-idea(proof, idea, ..uses) = context if fits(proof, 1.1) { proof } else {
  idea
  if uses.pos().len() > 0 [It uses #list(..uses.pos())]
  par(text(fill: grey)[The full proof is in the book.])
}
