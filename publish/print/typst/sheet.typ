// A problem sheet, with or without its solutions.
#import "style.typ": style

#set document(title: sys.inputs.title + ": " + lower(sys.inputs.kind), author: sys.inputs.author, date: none)
#set page(paper: "a4", margin: (x: 2.6cm, y: 2.4cm), numbering: "1")
#show: style
#show heading.where(level: 2): set block(above: 1.7em, below: 0.9em)

#include "body.typ"
