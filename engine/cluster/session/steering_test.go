package session_test

import (
	"testing"

	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/nbody"
)

func TestSteeringWhilePaused(t *testing.T) {
	s := inProcess(t, cluster.Config{Pacing: cluster.Pacing{Paused: true}})
	turned := overview(s)
	turned.Camera = turned.Camera.Orbit(1, 0)
	before, after := frameOf(t, s, overview(s), 0), frameOf(t, s, turned, 0)
	if after.Step != 0 || differing(before.Picture, after.Picture) < 0.05 {
		t.Error("the camera is not live, or the run is not paused")
	}
	s.Send(link.Command{Physics: &nbody.Physics{TimeStep: 0.25, Softening: 1}})
	s.Send(link.Command{Step: true})
	s.Send(link.Command{Step: true})
	if frame := frameOf(t, s, turned, 2); frame.Step != 2 || frame.Time != 0.5 {
		t.Errorf("two steps led to %+v", frame.Progress)
	}
	s.Send(link.Command{Paused: new(false)})
	frameOf(t, s, turned, 4)
	snapshot, err := s.Snapshot(t.Context())
	if err != nil || len(snapshot.All) != 2000 || snapshot.Time < 1 {
		t.Fatal(err)
	}
	until(t, s, "the run has gone on", func(status *link.Status) bool { return status.Time > snapshot.Time })
}

func TestStagesOverlapUnlessTheyAreSerial(t *testing.T) {
	for _, serial := range []bool{false, true} {
		s := inProcess(t, cluster.Config{Pacing: cluster.Pacing{Serial: serial}})
		last := frameOf(t, s, overview(s), 12)
		until(t, s, "that is measured", func(status *link.Status) bool { return status.Frames > last.Number })
		overlaps, spans := false, s.Status().Spans
		for i, a := range spans {
			for _, b := range spans[:i] {
				overlaps = overlaps || a.Start < b.End && b.Start < a.End && max(a.Stage, b.Stage) < link.Display
			}
		}
		if _ = s.Close(); overlaps == serial {
			t.Errorf("serial is %v, and so is that stages overlap", serial)
		}
	}
}
