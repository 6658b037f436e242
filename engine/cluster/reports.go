package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"vitrine/engine/cluster/link"
	"vitrine/internal/mpi"
)

// Each rank reports to rank 0 at this pace, whatever its stages are doing. So silence means that it has died.
const (
	reportPace  = 200 * time.Millisecond
	collectPace = 50 * time.Millisecond
	// Silence is counted in collections, not by the clock, so that a job that was suspended as a whole goes on.
	deadlySilence = int(6 * time.Second / collectPace)
	// rollCall fits in the second that Open MPI leaves between asking ranks to end and killing them.
	rollCall = int(600 * time.Millisecond / collectPace)

	mostSpansAReport = 256
	mostFailure      = 1000 // bytes
	reportRoom       = 64 << 10
)

type report struct {
	Rank    int
	Clock   time.Duration
	Spans   []link.Span
	Load    link.Load
	Failure string
	Last    bool
}

// logbook holds what a rank has measured since its last report.
type logbook struct {
	rank  int
	epoch time.Time // the same moment on all ranks

	mu    sync.Mutex
	spans []link.Span
	load  link.Load
}

func (l *logbook) note(stage link.Stage, start, end time.Time, cost mpi.Cost) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spans = append(l.spans, link.Span{Rank: l.rank, Stage: stage, Start: start.Sub(l.epoch), End: end.Sub(l.epoch), Waited: cost.Waited, Sent: cost.Sent})
}

func (l *logbook) weigh(load link.Load) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.load = load
}

func (l *logbook) take() report {
	l.mu.Lock()
	defer l.mu.Unlock()
	spans := l.spans[max(len(l.spans)-mostSpansAReport, 0):]
	l.spans = nil
	return report{Rank: l.rank, Clock: time.Since(l.epoch), Spans: spans, Load: l.load}
}

// report posts to rank 0 until this rank has stopped or failed.
func (r *rank) report(comm *mpi.Comm, stopped <-chan struct{}) {
	pace := time.NewTicker(reportPace)
	defer pace.Stop()
	for last := false; !last; {
		select {
		case <-pace.C:
		case <-stopped:
			last = true
		case <-r.ctx.Done():
			last = true
		}
		message := r.log.take()
		if message.Last = last; r.ctx.Err() != nil {
			message.Failure = fmt.Sprintf("%.*s", mostFailure, context.Cause(r.ctx))
		}
		text, _ := json.Marshal(message) // integers and text
		comm.Post(text)
	}
}

// collect hands over the reports that have come, at a steady pace, until all ranks have sent their last.
func (r *rank) collect(comm *mpi.Comm, batches chan<- []report) {
	defer close(batches)
	room := make([]byte, reportRoom)
	for left := comm.Size() - 1; left > 0 && r.ctx.Err() == nil; {
		time.Sleep(collectPace)
		var batch []report
		for comm.Collect(room) {
			var message report
			// The decoder stops at the end of the value, ahead of what earlier messages left.
			if err := json.NewDecoder(bytes.NewReader(room)).Decode(&message); err != nil {
				r.fail(err)
				return
			}
			if batch = append(batch, message); message.Last {
				left--
			}
		}
		put(r.ctx, batches, batch)
	}
}

// ledger sums up the reports on rank 0.
type ledger struct {
	ranks   []link.Process
	silence []int // collections since each rank was heard; -1 once it has stopped
	clocks  []time.Duration
	loads   []link.Load
	totals  [link.StageCount]link.Total
	spans   []link.Span
	news    bool
}

func newLedger(ranks []link.Process) *ledger {
	n := len(ranks)
	return &ledger{ranks: ranks, silence: make([]int, n), clocks: make([]time.Duration, n), loads: make([]link.Load, n)}
}

func (l *ledger) enter(r report) {
	const mostSpans = 4096
	l.news = l.news || len(r.Spans) > 0
	l.clocks[r.Rank], l.loads[r.Rank] = r.Clock, r.Load
	for _, span := range r.Spans {
		total := &l.totals[span.Stage]
		total.Count++
		total.Busy += span.End - span.Start - span.Waited
		total.Sent += span.Sent
	}
	l.spans = append(l.spans, r.Spans...)
	l.spans = l.spans[max(len(l.spans)-min(mostSpansAReport*len(l.ranks), mostSpans), 0):]
}

// enterBatch takes in one collection, and fails if a rank has.
func (l *ledger) enterBatch(batch []report) error {
	for rank := 1; rank < len(l.silence); rank++ {
		if l.silence[rank] >= 0 {
			l.silence[rank]++
		}
	}
	for _, r := range batch {
		if r.Failure != "" {
			return fmt.Errorf("%s failed: %s", l.name(r.Rank), r.Failure)
		}
		l.enter(r)
		if l.silence[r.Rank] = 0; r.Last {
			l.silence[r.Rank] = -1
		}
	}
	return l.missing(deadlySilence)
}

// missing names the ranks that have been silent for so many collections.
func (l *ledger) missing(silence int) error {
	const mostNames = 4
	var names []string
	for rank, silent := range l.silence {
		if silent >= silence {
			names = append(names, l.name(rank))
		}
	}
	if len(names) == 0 {
		return nil
	}
	if len(names) > mostNames {
		names = append(names[:mostNames], fmt.Sprintf("%d more", len(names)-mostNames))
	}
	return fmt.Errorf("%s died or stopped answering", strings.Join(names, " and "))
}

func (l *ledger) name(rank int) string {
	return fmt.Sprintf("rank %d (process %d on %s)", rank, l.ranks[rank].PID, l.ranks[rank].Host)
}

func (l *ledger) fill(s *link.Status) {
	s.Totals, s.Loads, s.Spans, s.Known = l.totals, slices.Clone(l.loads), slices.Clone(l.spans), slices.Min(l.clocks)
}
