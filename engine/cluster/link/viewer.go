package link

import (
	"bufio"
	"context"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"vitrine/engine/data"
)

// Viewer is one attached workbench, as the server sees it. None of its methods waits for it.
type Viewer struct {
	server    *Server
	conn      net.Conn
	out       *bufio.Writer
	inProcess bool

	frames    chan *Frame
	snapshots chan *data.Particles
	status    atomic.Pointer[Status]
	told      chan struct{}

	sentAt chan time.Time // of each frame that is not yet taken
	delay  atomic.Int64   // from sending a frame to hearing that it was taken
}

// widestWindow keeps every stage busy: one frame each is rendered, composited, compressed and decoded.
const widestWindow = 4

func newViewer(s *Server, conn net.Conn, inProcess bool) *Viewer {
	return &Viewer{
		server: s, conn: conn, out: bufio.NewWriterSize(conn, 64<<10), inProcess: inProcess,
		frames: make(chan *Frame, widestWindow), sentAt: make(chan time.Time, widestWindow),
		snapshots: make(chan *data.Particles, 1), told: make(chan struct{}, 1),
	}
}

// Window returns how many frames may be on their way to the viewer. A slow one gets fewer, which keeps them fresh.
func (v *Viewer) Window() int {
	if time.Duration(v.delay.Load()) > 100*time.Millisecond {
		return 2
	}
	return widestWindow
}

// Show sends a frame.
func (v *Viewer) Show(f *Frame) { offer(v.frames, f) }

// Give sends a snapshot.
func (v *Viewer) Give(p *data.Particles) { offer(v.snapshots, p) }

// Tell sends a status, unless a newer one comes first.
func (v *Viewer) Tell(s *Status) {
	v.status.Store(s)
	nudge(v.told)
}

func (v *Viewer) serve() {
	v.server.emit(Event{Viewer: v, Joined: true})
	deaf := make(chan struct{})
	go func() {
		defer close(deaf)
		v.listen()
	}()
	v.speak(deaf)
	v.conn.Close()
	<-deaf
	v.server.emit(Event{Viewer: v, Left: true})
}

func (v *Viewer) listen() {
	for {
		var c Command
		if readJSON(v.conn, kindCommand, mostUp, &c) != nil {
			return
		}
		c.Taken = min(max(c.Taken, 0), len(v.sentAt))
		for range c.Taken {
			v.delay.Store(int64(time.Since(<-v.sentAt)))
		}
		if c.View != nil {
			c.View.Size, c.View.Exposure = Fit(c.View.Size), min(max(c.View.Exposure, -MostExposure), MostExposure)
		}
		v.server.emit(Event{Viewer: v, Command: c})
	}
}

func (v *Viewer) speak(deaf <-chan struct{}) {
	pulses := time.NewTicker(pulse)
	defer pulses.Stop()
	for {
		var err error
		select {
		case f := <-v.frames:
			err = v.sendFrame(f)
		case p := <-v.snapshots:
			err = v.sendSnapshot(p)
		case <-v.told:
			err = writeJSON(v.out, kindStatus, v.status.Load())
		case <-pulses.C:
			err = write(v.out, kindPulse, nil)
		case <-deaf:
			return
		case <-v.server.ctx.Done():
			if writeJSON(v.out, kindEnd, context.Cause(v.server.ctx)) == nil && v.out.Flush() == nil {
				<-deaf // closing with commands unread could reset the connection before this arrives
			}
			return
		}
		if err != nil || v.out.Flush() != nil {
			return
		}
	}
}

func (v *Viewer) quality(f *Frame) int {
	switch delay := time.Duration(v.delay.Load()); {
	case !f.View.Moving || v.inProcess:
		return lossless
	case delay > 300*time.Millisecond:
		return 30
	case delay > 100*time.Millisecond:
		return 55
	}
	return 80
}

func (v *Viewer) sendFrame(f *Frame) error {
	packed, quality := &Packed{Start: time.Now()}, v.quality(f)
	strips, err := encode(f.Picture, quality)
	if err != nil {
		return err
	}
	packed.End = time.Now()
	for _, strip := range strips {
		packed.Bytes += len(strip)
	}
	v.server.emit(Event{Viewer: v, Packed: packed})
	offer(v.sentAt, packed.End)
	if err := writeJSON(v.out, kindFrame, frameHeader{f.Caption, quality == lossless}); err != nil {
		return err
	}
	return v.sendBytes(strips)
}

func (v *Viewer) sendSnapshot(p *data.Particles) error {
	if err := writeJSON(v.out, kindSnapshot, snapshotHeader{p.Time, len(p.All), len(p.IDs)}); err != nil {
		return err
	}
	return v.sendBytes(slices.AppendSeq(slices.Collect(slices.Chunk(data.Bytes(p.All), chunkSize)), slices.Chunk(data.Bytes(p.IDs), chunkSize)))
}

func (v *Viewer) sendBytes(pieces [][]byte) error {
	for _, piece := range pieces {
		if err := write(v.out, kindBytes, piece); err != nil {
			return err
		}
	}
	return nil
}
