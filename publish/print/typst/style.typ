// The type that the book, the sheets and the slides share.
#import "blocks.typ": blue

#let style(body) = {
  set text(font: "New Computer Modern", size: 10.5pt, lang: "en", region: "gb")
  set par(justify: true, leading: 0.62em, spacing: 1.1em)
  set list(indent: 0.6em, spacing: 0.8em)
  set enum(indent: 0.6em, spacing: 0.8em)
  show link: set text(fill: blue)
  show raw: set text(font: "DejaVu Sans Mono")
  show raw.where(block: true): set text(size: 7.8pt)
  show raw.where(block: true): set par(justify: false, leading: 0.55em)

  set table(stroke: (_, y) => (top: if y < 2 { 0.6pt } else { 0.2pt + luma(200) }, bottom: 0.6pt))
  set table(inset: (x: 6pt, y: 4.5pt))
  show table: set par(justify: false)
  show table.cell: set align(left)
  show table.cell.where(y: 0): strong
  // Only a long table breaks across pages.
  show figure.where(kind: table): set block(breakable: true)
  show figure.where(kind: table): it => layout(page => {
    block(width: 100%, breakable: measure(it.body, width: page.width).height > 7cm, it.body)
  })
  body
}
