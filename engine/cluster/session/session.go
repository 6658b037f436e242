// Package session starts a run, or finds one, and attaches to it.
package session

import (
	"cmp"
	"context"
	"sync"

	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/internal/mpi"
)

// OptionsFlag gives vitrine-rank the Options of an earlier run.
const OptionsFlag = "load-options"

// Session is a link to a run and, if it was started here, the means to end it.
type Session struct {
	*link.Client
	// stop ends what was started, and waits for that. Given why the link ended, it may know a better reason.
	stop func(why error) error
	// leave ends what carried the link.
	leave func()
	join  func(context.Context) (*Session, error)
	once  sync.Once
	why   error
}

// Owned reports whether the run ends with the session.
func (s *Session) Owned() bool { return s.stop != nil }

// Join attaches one more viewer to the same run, which goes on without that. Any goroutine may call it.
func (s *Session) Join(ctx context.Context) (*Session, error) {
	if err := s.Err(); err != nil {
		return nil, err
	}
	return s.join(ctx)
}

// Close ends a run that was started here, and waits until nothing is left of it. Any other run goes on.
// It returns why the link had ended, if it had.
func (s *Session) Close() error {
	s.once.Do(func() {
		if s.why = s.Err(); s.stop != nil {
			s.why = s.stop(s.why)
		}
		if s.Client.Close(); s.leave != nil {
			s.leave()
		}
	})
	return s.why
}

// Attach joins a run that somebody else started.
func Attach(ctx context.Context, c data.Connection) (*Session, error) {
	if c.Remote != "" {
		return attachRemote(ctx, c.Remote)
	}
	client, err := link.Dial(ctx, c)
	if err != nil {
		return nil, err
	}
	return &Session{Client: client, join: func(ctx context.Context) (*Session, error) { return Attach(ctx, c) }}, nil
}

func attachWithin(server *link.Server) (*Session, error) {
	client, err := server.Attach()
	if err != nil {
		return nil, err
	}
	return &Session{Client: client, join: func(context.Context) (*Session, error) { return attachWithin(server) }}, nil
}

// InProcess starts a run as one rank of this process. Ctx bounds only the start, and the config's Serve may be nil.
func InProcess(ctx context.Context, config cluster.Config) (*Session, error) {
	life, cancel := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, cancel)()
	attached, ended, serve := make(chan *Session, 1), make(chan struct{}), config.Serve
	config.Serve = func(server *link.Server) error {
		if serve != nil {
			if err := serve(server); err != nil {
				return err
			}
		}
		s, err := attachWithin(server)
		if err == nil {
			attached <- s
		}
		return err
	}
	var err error
	go func() {
		defer close(ended)
		err = cluster.Run(life, mpi.Alone(), config)
	}()
	select {
	case s := <-attached:
		s.stop = func(why error) error {
			cancel()
			<-ended
			return why
		}
		return s, nil
	case <-ended:
		cancel()
		return nil, cmp.Or(err, context.Canceled)
	}
}
