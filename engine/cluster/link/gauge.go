package link

import (
	"io"
	"sync"
	"time"
)

// gauge writes to a viewer, and learns how fast the link is from the viewer's word of what has arrived.
type gauge struct {
	to    io.Writer
	freed chan struct{} // gets a signal when bytes have arrived

	mu            sync.Mutex
	sent, arrived uint64
	writes        []written // that have not arrived
	heardAt       time.Time
	roundTrip     time.Duration // the shortest, or 0 before the first
	perByte       float64       // in seconds
}

type written struct {
	end  uint64
	size int
	at   time.Time
}

func newGauge(to io.Writer) *gauge {
	const guess = 1e6 // bytes a second
	return &gauge{to: to, freed: make(chan struct{}, 1), perByte: 1 / guess}
}

func (g *gauge) Write(p []byte) (int, error) {
	g.wrote(len(p), time.Now())
	return g.to.Write(p)
}

func (g *gauge) wrote(size int, now time.Time) {
	const mostWrites = 1024 // a near viewer never says what has arrived
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sent += uint64(size)
	g.writes = append(g.writes[max(len(g.writes)-mostWrites, 0):], written{g.sent, size, now})
}

// heard takes in that so many bytes have arrived in all.
func (g *gauge) heard(arrived uint64, now time.Time) {
	const telling, weight = 1500, 0.3 // less than a packet says nothing of the rate
	g.mu.Lock()
	defer g.mu.Unlock()
	defer nudge(g.freed)
	g.arrived = min(arrived, g.sent)
	size, first := 0, now
	for ; len(g.writes) > 0 && g.writes[0].end <= g.arrived; g.writes = g.writes[1:] {
		w := g.writes[0]
		if took := now.Sub(w.at); g.roundTrip == 0 || took < g.roundTrip {
			g.roundTrip = took
		}
		if size += w.size; w.at.Before(first) {
			first = w.at
		}
	}
	if size >= telling {
		// The link was busy with these since the bytes before them arrived, or else since they could have begun to.
		busy := min(now.Sub(g.heardAt), now.Sub(first)-g.roundTrip)
		g.perByte += weight * (busy.Seconds()/float64(size) - g.perByte)
	}
	if size > 0 {
		g.heardAt = now
	}
}

// carries returns how many bytes the link takes in a time.
func (g *gauge) carries(d time.Duration) int {
	const slowest, fastest = 4e3, 1e10
	g.mu.Lock()
	defer g.mu.Unlock()
	return int(d.Seconds() * min(max(1/g.perByte, slowest), fastest))
}

func (g *gauge) latency() time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.roundTrip
}

// clears reports whether what is written now would queue for less than a time.
func (g *gauge) clears(within time.Duration) bool {
	room := g.carries(within + g.latency())
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.sent-g.arrived < uint64(room)
}
