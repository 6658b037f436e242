package app

import (
	"vitrine/panels"
	"vitrine/panels/cluster"
	"vitrine/panels/datasets"
	"vitrine/panels/heatmap"
	"vitrine/panels/iso"
	"vitrine/panels/points"
	"vitrine/panels/query"
	"vitrine/panels/replay"
	"vitrine/panels/scenes"
	"vitrine/panels/slice"
	"vitrine/panels/table"
)

// kinds lists every kind of panel, in the order of the menu.
var kinds = []panels.Kind{
	datasets.Kind, scenes.Kind,
	iso.Kind,
	slice.Axial, slice.Coronal, slice.Sagittal,
	query.Kind, table.Kind, heatmap.Kind, points.Kind,
	replay.Kind,
	cluster.Kind,
}

// unlisted holds the kinds that are in no menu.
var unlisted = []panels.Kind{replay.Screensaver}
