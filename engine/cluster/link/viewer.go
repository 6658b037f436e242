package link

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"net"
	"sync/atomic"
	"time"

	"vitrine/engine/data"
)

// Viewer is one attached workbench, as the server sees it. None of its methods waits for it.
type Viewer struct {
	server         *Server
	conn           net.Conn
	out            *bufio.Writer
	gauge          *gauge
	inProcess, far bool
	insists        atomic.Bool
	sender

	frames    chan *Frame
	snapshots chan *data.Particles
	status    atomic.Pointer[Status]
	told      chan struct{}

	sentAt chan time.Time // of each frame that is not yet taken
	delay  atomic.Int64   // from sending a frame to hearing that it was taken
}

// widestWindow keeps every stage busy: one frame each is rendered, composited, compressed and decoded.
const widestWindow = 4

func newViewer(s *Server, conn net.Conn, inProcess, far bool) *Viewer {
	g := newGauge(conn)
	return &Viewer{
		server: s, conn: conn, gauge: g, out: bufio.NewWriterSize(g, 64<<10), inProcess: inProcess, far: far,
		frames: make(chan *Frame, widestWindow), sentAt: make(chan time.Time, widestWindow),
		snapshots: make(chan *data.Particles, 1), told: make(chan struct{}, 1),
	}
}

// Window returns how many frames may be on their way to the viewer. A slow one gets fewer, which keeps them fresh.
func (v *Viewer) Window() int {
	if time.Duration(v.delay.Load())-v.gauge.latency() > 100*time.Millisecond {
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
	if writeJSON(v.out, kindAbout, v.server.about) != nil || v.out.Flush() != nil {
		return
	}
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
	in := io.Reader(v.conn)
	if v.far { // or a cut link would hold its place for good
		in = impatient{v.conn, 2 * patience}
	}
	for {
		var c Command
		switch k, payload, err := read(in, mostUp); {
		case err != nil:
			return
		case k == kindArrived && len(payload) == 8:
			v.gauge.heard(binary.LittleEndian.Uint64(payload), time.Now())
		case k == kindInsist:
			v.insists.Store(true)
		case k == kindCommand && json.Unmarshal(payload, &c) == nil:
			v.obey(c)
		default:
			return
		}
	}
}

func (v *Viewer) obey(c Command) {
	c.Taken = min(max(c.Taken, 0), len(v.sentAt))
	for range c.Taken {
		v.delay.Store(int64(time.Since(<-v.sentAt)))
	}
	if c.View != nil {
		c.View.Size, c.View.Exposure = Fit(c.View.Size), min(max(c.View.Exposure, -MostExposure), MostExposure)
	}
	v.server.emit(Event{Viewer: v, Command: c})
}
