package link

import (
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"vitrine/engine/data"
)

// These tests run on a simulated clock, so their times are exact whatever the machine's load.

// line is a network link with a rate, a delay and queues of any length.
type line struct {
	rate  atomic.Int64 // bytes a second; 0 is cut
	delay time.Duration
}

func (l *line) carry(to, from net.Conn) {
	type packet struct {
		bytes []byte
		due   time.Time
	}
	packets := make(chan packet, 1<<14)
	go func() {
		defer to.Close()
		for p := range packets {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.bytes)
		}
	}()
	defer close(packets)
	for free := time.Now(); ; {
		bytes := make([]byte, 1400)
		n, err := from.Read(bytes)
		if rate := l.rate.Load(); rate > 0 {
			free = time.Now().Add(max(time.Until(free), 0) + time.Duration(n)*time.Second/time.Duration(rate))
			packets <- packet{bytes[:n], free.Add(l.delay)}
		} else if err != nil {
			time.Sleep(time.Minute) // not even the hanging up gets across
		}
		if err != nil {
			return
		}
	}
}

func speckled(size image.Point) *image.RGBA {
	picture, random := image.NewRGBA(image.Rectangle{Max: size}), rand.New(rand.NewPCG(1, 2))
	for i := range picture.Pix {
		if picture.Pix[i] = byte(i/picture.Stride/3 + random.IntN(48)); i%4 == 3 {
			picture.Pix[i] = 255
		}
	}
	return picture
}

// farRun answers each view with the one picture, and each other command with a status.
type farRun struct {
	line
	*Client
	picture  *image.RGBA
	snapshot *data.Particles
	left     chan struct{}
}

func overALine(t *testing.T, rate int64, test func(*testing.T, *farRun)) {
	_ = writePacked(io.Discard, kindStatus, 0) // the coders outlive the simulated clock, so they are made outside it
	unpacker()
	synctest.Test(t, func(t *testing.T) {
		s := NewServer(About{Ranks: []Process{{}}})
		r := &farRun{picture: speckled(image.Pt(480, 300)), snapshot: &data.Particles{All: make([]data.Particle, 20_000)}, left: make(chan struct{})}
		r.delay = 20 * time.Millisecond
		r.rate.Store(rate)
		near, nearEnd := net.Pipe()
		far, farEnd := net.Pipe()
		go r.carry(nearEnd, farEnd)
		go r.carry(farEnd, nearEnd)
		s.serving.Go(func() { s.serve(near, false) })
		go r.conduct(s)
		var err error
		if r.Client, err = greet(far, hello{protocol, s.token, true}); err != nil {
			t.Fatal(err)
		}
		test(t, r)
		r.Close()
		s.Close(&EndError{Reason: "done"})
		nearEnd.Close()
		farEnd.Close()
		time.Sleep(time.Hour)
	})
}

func (r *farRun) conduct(s *Server) {
	for {
		select {
		case <-s.ctx.Done():
			return
		case e := <-s.Events:
			switch c := e.Command; {
			case e.Left:
				close(r.left)
			case c.View != nil:
				e.Viewer.Show(&Frame{Caption: Caption{View: *c.View}, Picture: r.picture})
			case c.Snapshot:
				e.Viewer.Give(r.snapshot)
			case c.Paused != nil:
				e.Viewer.Tell(&Status{Paused: *c.Paused, Loads: []Load{{}}})
			}
		}
	}
}

func (r *farRun) next() *Frame {
	for {
		if f := r.TakeFrame(); f != nil {
			return f
		}
		<-r.Changed()
	}
}

func (r *farRun) look(moving bool) (*Frame, time.Duration) {
	start := time.Now()
	r.Look(View{Size: r.picture.Rect.Size(), Moving: moving})
	return r.next(), time.Since(start)
}

func (r *farRun) drag() (last *Frame, took time.Duration) {
	for range 12 {
		last, took = r.look(true)
	}
	return last, took
}

const prompt = 200 * time.Millisecond

func TestQualityFollowsTheLink(t *testing.T) {
	overALine(t, 10e6, func(t *testing.T, r *farRun) {
		best, _ := r.drag()
		if still, _ := r.look(false); !still.Lossless || best.Picture.Rect != r.picture.Rect {
			t.Error("a fast link gets less than it could")
		}
		for _, rate := range []int64{500e3, 60e3} {
			r.rate.Store(rate)
			if f, took := r.drag(); took > prompt || f.Bytes >= best.Bytes {
				t.Errorf("at %d bytes a second a frame has %d, and takes %v", rate, f.Bytes, took)
			}
		}
		r.rate.Store(10e6)
		r.drag()
		if f, _ := r.drag(); f.Bytes != best.Bytes {
			t.Errorf("frames have %d bytes when the link is fast again, and had %d", f.Bytes, best.Bytes)
		}
	})
}

func TestAStillViewTurnsLosslessAndGivesWay(t *testing.T) {
	overALine(t, 100e3, func(t *testing.T, r *farRun) {
		r.drag()
		if f, took := r.look(false); f.Lossless || took > 2*prompt {
			t.Errorf("the first still frame takes %v", took)
		}
		time.Sleep(time.Second) // the lossless one is part of the way
		if f, took := r.look(true); !f.View.Moving || took > prompt {
			t.Errorf("the camera answers after %v", took)
		}
		r.look(false)
		if f, received := r.next(), r.Received(); !f.Lossless || !slices.Equal(f.Picture.Pix, r.picture.Pix) || received != 15 {
			t.Errorf("no lossless form follows, or it counts among the %d frames", received)
		}
		r.Insist()
		if f, _ := r.look(false); !f.Lossless {
			t.Error("a viewer that insists gets a light frame")
		}
	})
}

func TestSteeringOvertakesASnapshot(t *testing.T) {
	overALine(t, 100e3, func(t *testing.T, r *farRun) {
		r.drag()
		saved := make(chan *data.Particles)
		go func() {
			p, _ := r.Snapshot(t.Context())
			saved <- p
		}()
		time.Sleep(time.Second)
		start := time.Now()
		for r.Send(Command{Paused: new(true)}); r.Status() == nil; {
			<-r.Changed()
		}
		if took := time.Since(start); took > prompt {
			t.Errorf("pausing takes %v", took)
		}
		if p := <-saved; p == nil || !slices.Equal(p.All, r.snapshot.All) || time.Since(start) > 7*time.Second {
			t.Errorf("the snapshot is wrong, or takes %v more", time.Since(start))
		}
	})
}

func TestBothEndsNoticeACutLink(t *testing.T) {
	overALine(t, 100e3, func(t *testing.T, r *farRun) {
		time.Sleep(time.Minute)
		if r.look(true); r.Err() != nil {
			t.Fatal("an idle link has ended: ", r.Err())
		}
		r.rate.Store(0)
		start := time.Now()
		if <-r.Done(); !errors.Is(r.Err(), ErrSilent) {
			t.Error(r.Err())
		}
		if <-r.left; time.Since(start) > 2*patience+pulse {
			t.Errorf("the server takes %v", time.Since(start))
		}
	})
}
