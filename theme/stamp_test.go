package theme

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
)

func TestAStampTakesTheRoomOfGiosText(t *testing.T) {
	th := New()
	gtx := layout.Context{Ops: new(op.Ops), Metric: unit.Metric{PxPerDp: 1.5, PxPerSp: 1.5}, Constraints: layout.Constraints{Max: image.Pt(400, 20)}}
	for text, plain := range map[string]bool{
		"AVATAR, To: 12 × 1,024.5  ·  Ünï…": true, "Жук": true, "日本": false, "e\u0301": false, "a\nb": false, "": false,
		"A line that is far too long for the room that it is given here": false,
	} {
		for _, label := range []Label{th.Label(text), th.Label(text).Strong().Size(11), th.Label(text).Mono()} {
			dims, stamped := label.stamped(gtx)
			want := label.outlined(gtx)
			if apart := dims.Size.Sub(want.Size); stamped != plain || stamped && (!apart.In(image.Rect(-1, 0, 2, 1)) || dims.Baseline != want.Baseline) {
				t.Errorf("%q: stamped is %v, in %v; Gio takes %v", text, stamped, dims, want)
			}
		}
	}
	th.Begin(Input{})
	if th.Begin(Input{}); len(th.stamps) > 0 {
		t.Errorf("%d stamps outlast a frame without them", len(th.stamps))
	}
}

func TestStampsShareFewSheetsAsLabelsComeAndGo(t *testing.T) {
	th := New()
	for frame := range 100 {
		th.Begin(Input{})
		gtx := layout.Context{Ops: new(op.Ops), Constraints: layout.Constraints{Max: image.Pt(400, 20)}}
		for i := range 20 + frame {
			if i < 20 {
				th.Label(fmt.Sprint("a label that passes ", frame, i)).Layout(gtx)
			} else {
				th.Label(fmt.Sprint("stays ", i)).Layout(gtx)
			}
		}
		taken := map[*sheet][]image.Rectangle{}
		for look, s := range th.stamps {
			place := s.place.Sub(s.place.Min).Add(s.corner)
			if !place.In(s.sheet.pixels.Rect) || slices.ContainsFunc(taken[s.sheet], place.Overlaps) {
				t.Fatalf("%q has no room of its own at %v", look.text, place)
			}
			taken[s.sheet] = append(taken[s.sheet], place)
		}
		if len(taken) > 4 {
			t.Fatalf("frame %d has %d sheets", frame, len(taken))
		}
	}
}
