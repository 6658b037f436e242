package replay

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"gioui.org/layout"

	"vitrine/engine/replay"
	"vitrine/internal/format"
	"vitrine/internal/video"
	"vitrine/panels"
	"vitrine/theme"
)

type exportForm struct {
	dropdown       theme.Dropdown
	region         theme.Menu
	seconds, scale theme.Field
	buttons        [3]theme.Button
	keep, dismiss  theme.Button
}

// region returns what is exported of the canvas.
func (p *panel) region() image.Rectangle {
	r := p.now.Region
	if region := image.Rect(r[0], r[1], r[0]+r[2], r[1]+r[3]).Intersect(p.events.Bounds); !region.Empty() {
		return region
	}
	return p.events.Bounds
}

func (p *panel) setRegion(r image.Rectangle) {
	p.change("Choose the region", func(s *State) { s.Region = [4]int{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} })
}

func (p *panel) clip() replay.Clip {
	clip := replay.Clip{Region: p.region(), View: p.now.View, Scale: max(p.now.Scale, 1)}
	clip.Duration = time.Duration(min(max(p.now.Seconds, 0.1), replay.LongestDuration.Seconds()) * float64(time.Second))
	clip.From, clip.To = p.orWhole(p.now.Range)
	return clip
}

func (p *panel) layoutExport(gtx layout.Context) layout.Dimensions {
	const nameWidth = 76
	th, form, clip, actions := p.env.Theme, &p.export, p.clip(), p.exportActions()
	region, size := "Whole canvas", clip.Region.Size()
	if clip.Region != p.events.Bounds {
		region = fmt.Sprintf("%d × %d from %d, %d", size.X, size.Y, clip.Region.Min.X, clip.Region.Min.Y)
	}
	regions := []theme.Action{
		{Name: "Whole canvas", Do: func() { p.setRegion(image.Rectangle{}) }},
		{Name: "What is in view", Do: func() {
			l := p.lens()
			p.setRegion(image.Rectangle{Min: l.pixel(layout.FPt(p.bounds.Min)), Max: l.pixel(layout.FPt(p.bounds.Max))})
		}},
	}
	scale := th.NumberField(&form.scale, "Enlargement", float64(clip.Scale), func(scale float64) {
		p.change("Set the enlargement", func(s *State) { s.Scale = int(min(max(math.Round(scale), 1), replay.LongestSide)) })
	})
	seconds := th.NumberField(&form.seconds, "Duration", clip.Duration.Seconds(), func(seconds float64) {
		p.change("Set the duration", func(s *State) { s.Seconds = seconds })
	})
	outcome := th.Label(fmt.Sprintf("× gives %s × %s pixels", format.Count(size.X*clip.Scale), format.Count(size.Y*clip.Scale))).Dim()
	if clip.Check() != nil {
		outcome = th.Label("× is too large").Color(th.Danger)
	}
	return theme.Column(theme.Gap,
		th.Labelled("Region", nameWidth, th.Select(&form.region, "Region", region, regions)),
		th.Labelled("Enlargement", nameWidth, theme.Row(scale, outcome.Layout)),
		th.Labelled("Duration", nameWidth, theme.Row(seconds, th.Label("s for "+spanText(clip.To-clip.From)+" of history").Dim().Layout)),
		th.Label("Shift+drag on the canvas to choose an artwork, and on the timeline to choose a range.").Faint().Lines(0).Layout,
		theme.Row(th.Primary(&form.buttons[0], named(actions[0], "Frame…")), th.Button(&form.buttons[1], named(actions[1], "Video…")), th.Button(&form.buttons[2], named(actions[2], "Packed log…"))),
	)(gtx)
}

func named(action theme.Action, name string) theme.Action {
	action.Name = name
	return action
}

func (p *panel) exportActions() []theme.Action {
	log, gpu, tooLarge := p.screen.log, p.env.GPU(), p.clip().Check() != nil
	return []theme.Action{
		{Name: "Export the frame…", Shortcut: "E", Disabled: tooLarge, Do: func() {
			clip := p.clip()
			clip.To = p.time()
			p.ask("Export the frame", time.UnixMilli(clip.To).UTC().Format("-20060102-150405"), []string{".png"}, func(ctx context.Context, path string) error {
				picture, err := log.Still(ctx, gpu, clip)
				if err != nil {
					return err
				}
				return p.env.Write(ctx, path, picture)
			})
		}},
		{Name: "Export a time-lapse…", Shortcut: "V", Disabled: tooLarge, Do: func() {
			clip := p.clip()
			p.ask("Export a time-lapse", "", video.Extensions(), func(ctx context.Context, path string) error { return log.Film(ctx, gpu, clip, path) })
		}},
		{Name: "Save as a packed log…", Do: func() { p.askToPack(func(string) { p.screen.upload.offered = true }) }},
	}
}

func (p *panel) ask(title, suffix string, extensions []string, write func(context.Context, string) error) {
	p.export.dropdown.Open = false
	p.env.Export(p.env.Dataset.Ctx, panels.Export{Title: title, Name: p.env.Dataset.Stem() + suffix, Extensions: extensions, Write: write})
}

func (p *panel) askToPack(then func(path string)) {
	p.ask("Save as a packed log", "-packed", []string{".parquet"}, func(ctx context.Context, path string) error {
		if err := p.env.Write(ctx, path, p.events); err != nil {
			return err
		}
		p.env.Dataset.Post(func() { then(path) })
		return nil
	})
}

// keepPacked has the workspace go on with the packed log, so that the next start imports nothing.
func (p *panel) keepPacked() {
	p.askToPack(func(path string) { p.env.Substitute(p.env.Dataset.ID, path) })
}

// longImport is how long an import must take for packing to be offered.
const longImport = 3 * time.Second

func (p *panel) layoutOffer(gtx layout.Context, space *image.Rectangle) {
	if p.events.ImportTime < longImport || p.screen.upload.offered || !p.env.Interactive() {
		return
	}
	th := p.env.Theme
	text := fmt.Sprintf("The import took %s. A packed log opens much faster next time, and takes about %s.", format.Duration(p.events.ImportTime), format.Bytes(4*p.events.Len()))
	theme.Strip(gtx, theme.CutTop(space, gtx.Dp(theme.BarHeight+theme.SmallGap)), th.Bar, theme.Spread(nil, th.Label(text).Layout,
		th.Primary(&p.export.keep, theme.Action{Name: "Keep it packed…", Do: p.keepPacked}),
		th.IconButton(&p.export.dismiss, theme.Action{Name: "Not now", Icon: theme.IconClose, Do: func() { p.screen.upload.offered = true }})))
}
