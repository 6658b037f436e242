package app

import (
	"vitrine/panels"
	"vitrine/panels/datasets"
	"vitrine/panels/iso"
	"vitrine/panels/scenes"
	"vitrine/panels/slice"
)

// kinds lists every kind of panel, in the order of the menu.
var kinds = []panels.Kind{
	datasets.Kind, scenes.Kind,
	iso.Kind,
	slice.Axial, slice.Coronal, slice.Sagittal,
}
