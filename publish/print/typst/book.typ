// The printed book: page design, title page and contents.
#import "blocks.typ": blue, grey
#import "style.typ": style

#let (title, author, whole) = sys.inputs
#set document(title: title, author: author, date: none)
#show: style

#let number(it) = if it.numbering != none { numbering(it.numbering, 0) }
#let named(it) = if it.numbering == none { it.body } else [#number(it)#h(0.7em)#it.body]

#show heading: set par(justify: false)
#show heading: set text(hyphenate: false)
#show heading: it => block(
  sticky: true, above: 1.7em, below: 0.9em,
  text(size: (14pt, 11.5pt, 10.5pt).at(calc.min(it.level, 4) - 2), named(it)),
)
#show heading.where(level: 1): it => block(inset: (top: 1.6cm), below: 1.1cm, {
  if it.numbering != none {
    let word = if number(it).contains(regex("[A-Z]")) [Appendix] else [Chapter]
    block(below: 0.9em, text(size: 13pt, weight: "regular", fill: blue)[#word #number(it)])
  }
  text(size: 23pt, it.body)
})

// The chapter on the left and the section on the right, except where a chapter opens.
#let running-head = context {
  let so-far = query(heading).filter(it => it.level <= 2 and it.location().page() <= here().page())
  let chapters = so-far.filter(it => it.level == 1)
  if chapters.len() > 0 and chapters.last().location().page() < here().page() {
    set text(size: 9pt, fill: grey)
    named(chapters.last())
    h(1fr)
    if so-far.last().level == 2 { named(so-far.last()) }
    v(-0.55em)
    line(length: 100%, stroke: 0.3pt + grey)
  }
}

#set page(paper: "a4", margin: (x: 2.6cm, top: 2.8cm, bottom: 2.6cm))

#if whole != "" {
  page({
    v(6cm)
    set par(justify: false)
    block(width: 12cm, text(size: 32pt, weight: "bold", hyphenate: false, title))
    line(length: 100%, stroke: 1.2pt + blue)
    text(size: 14pt)[Course notes, with proofs, experiments and solved exercises]
    v(1fr)
    text(fill: grey)[By #author. \ Text under CC BY 4.0, code under the MIT licence.]
  })
}

#set page(numbering: "1", header: running-head)

#if whole != "" {
  show outline.entry.where(level: 1): set block(above: 1.2em)
  show outline.entry.where(level: 1): set text(weight: "bold")
  show outline.entry.where(level: 1): set outline.entry(fill: none)
  show link: set text(fill: black)
  outline(title: [Contents], depth: 2)
}

#include "body.typ"
