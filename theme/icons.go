package theme

import (
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/unit"
	"gioui.org/widget"
	"golang.org/x/exp/shiny/materialdesign/icons"
)

// The icons that several packages use. NewIcon makes others.
var (
	IconAdd      = NewIcon(icons.ContentAdd)
	IconCheck    = NewIcon(icons.NavigationCheck)
	IconClose    = NewIcon(icons.NavigationClose)
	IconDropDown = NewIcon(icons.NavigationArrowDropDown)
	IconExport   = NewIcon(icons.FileFileDownload)
	IconFile     = NewIcon(icons.EditorInsertDriveFile)
	IconFit      = NewIcon(icons.ImageCenterFocusStrong)
	IconFolder   = NewIcon(icons.FileFolder)
	IconHelp     = NewIcon(icons.ActionHelpOutline)
	IconSettings = NewIcon(icons.ImageTune)
	IconWarning  = NewIcon(icons.AlertWarning)

	iconTicked   = NewIcon(icons.ToggleCheckBox)
	iconUnticked = NewIcon(icons.ToggleCheckBoxOutlineBlank)
)

// NewIcon makes an icon of compiled-in IconVG data.
func NewIcon(iconVG []byte) *widget.Icon { return compiledIn(widget.NewIcon(iconVG)) }

type iconLook struct {
	icon  *widget.Icon
	size  int
	color color.NRGBA
}

// Icon draws an icon in the usual size. It is nil for a nil icon.
func (th *Theme) Icon(icon *widget.Icon, c color.NRGBA) layout.Widget {
	return If(icon != nil, th.SizedIcon(icon, IconSize, c))
}

// SizedIcon draws an icon.
func (th *Theme) SizedIcon(icon *widget.Icon, size unit.Dp, c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		// An icon remembers one rendering, so each look gets a copy of its own.
		look := iconLook{icon, gtx.Dp(size), c}
		if th.icons[look] == nil {
			th.icons[look] = new(*icon)
		}
		gtx.Constraints = layout.Exact(image.Pt(look.size, look.size))
		return th.icons[look].Layout(gtx, c)
	}
}

var kindIcons = map[string]*widget.Icon{
	"volume":    NewIcon(icons.MapsLayers),
	"table":     NewIcon(icons.ImageGridOn),
	"events":    NewIcon(icons.ActionHistory),
	"particles": NewIcon(icons.ImageGrain),
}

// KindIcon returns the icon of a kind of dataset.
func KindIcon(kind string) *widget.Icon { return kindIcons[kind] }
