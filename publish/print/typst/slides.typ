// A deck of 16:9 slides.
#import "blocks.typ": grey
#import "handouts.typ": height, width
#import "style.typ": style

#set document(title: sys.inputs.title + ": slides", author: sys.inputs.author, date: none)
#set page(
  width: 17.6cm,
  height: 9.9cm,
  margin: (x: (17.6cm - width) / 2, top: 1.35cm, bottom: 9.9cm - 1.35cm - height),
  header-ascent: 0.3cm,
  footer-descent: 0.25cm,
  footer: context text(size: 7pt, fill: grey)[#sys.inputs.title #h(1fr) #counter(page).display()],
)
#show: style

#include "body.typ"
