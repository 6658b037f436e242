package theme

import (
	"sync"

	"eliasnaur.com/font/roboto/robotomedium"
	"eliasnaur.com/font/roboto/robotoregular"
	"gioui.org/font"
	"gioui.org/font/opentype"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/sfnt"
)

var (
	regular = font.Font{Typeface: "Roboto"}
	medium  = font.Font{Typeface: "Roboto", Weight: font.Medium}
	mono    = font.Font{Typeface: "Go Mono"}
)

// faces are the fonts for Gio, the default first.
var faces = sync.OnceValue(func() []font.FontFace {
	return []font.FontFace{
		{Font: regular, Face: compiledIn(opentype.Parse(robotoregular.TTF))},
		{Font: medium, Face: compiledIn(opentype.Parse(robotomedium.TTF))},
		{Font: mono, Face: compiledIn(opentype.Parse(gomono.TTF))},
	}
})

// outlines are the same fonts, for stamps.
var outlines = sync.OnceValue(func() map[font.Font]*sfnt.Font {
	return map[font.Font]*sfnt.Font{
		regular: compiledIn(sfnt.Parse(robotoregular.TTF)),
		medium:  compiledIn(sfnt.Parse(robotomedium.TTF)),
		mono:    compiledIn(sfnt.Parse(gomono.TTF)),
	}
})

// compiledIn takes what was parsed from data that cannot be wrong.
func compiledIn[T any](parsed T, err error) T {
	if err != nil {
		panic(err)
	}
	return parsed
}
