package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/internal/ssh"
)

// Fetch reads the connection file at USER@HOST:FILE.
func Fetch(ctx context.Context, remote string) (*data.Connection, error) {
	login, c, err := logIn(ctx, remote)
	if err == nil {
		login.Close()
	}
	return c, err
}

func logIn(ctx context.Context, remote string) (*ssh.Login, *data.Connection, error) {
	name, path, ok := ssh.Split(remote)
	if !ok {
		return nil, nil, fmt.Errorf("%s: it is not of the form USER@HOST:FILE", remote)
	}
	login, err := ssh.Open(ctx, name, path)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot open %s: %w", remote, err)
	}
	c, err := data.ParseConnection(login.File)
	if err != nil {
		if login.Close(); !strings.Contains(string(login.File), data.ConnectionFormat) {
			err = errors.New("it is no connection file, and nothing else opens by ssh; copy it here first")
		}
		return nil, nil, fmt.Errorf("cannot open %s: %w", remote, err)
	}
	return login, c, nil
}

func attachRemote(ctx context.Context, remote string) (*Session, error) {
	login, c, err := logIn(ctx, remote)
	if err != nil {
		return nil, err
	}
	// The viewers that join share the login, as another might ask for a password. It ends with the last of them.
	var viewers atomic.Int32
	logOut := func() {
		if viewers.Add(-1) == 0 {
			login.Close()
		}
	}
	var join func(context.Context) (*Session, error)
	join = func(ctx context.Context) (*Session, error) {
		viewers.Add(1)
		client, tunnel, err := attachBehind(ctx, login, *c)
		if err != nil {
			logOut()
			return nil, fmt.Errorf("cannot attach to %s: %w", remote, err)
		}
		return &Session{Client: client, join: join, leave: func() {
			tunnel.Close()
			logOut()
		}}, nil
	}
	return join(ctx)
}

// attachBehind tries each route until one leads to the run.
func attachBehind(ctx context.Context, login *ssh.Login, c data.Connection) (*link.Client, io.Closer, error) {
	routes, err := login.Routes(c.Host, c.Address)
	if err != nil {
		return nil, nil, err
	}
	var tried []string
	for _, route := range routes {
		tunnel, err := route.Open(ctx)
		if err == nil {
			var client *link.Client
			if client, err = link.Through(ctx, tunnel, c); err == nil {
				return client, tunnel, nil
			} else if !errors.Is(err, link.ErrNoAnswer) {
				return nil, nil, err
			}
			err = errors.New(tunnel.Failure())
		}
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		tried = append(tried, fmt.Sprintf("%s (%v)", route.Name, err))
	}
	return nil, nil, fmt.Errorf("%w at %s, tried %s. Its job has ended, or needs --listen 0.0.0.0 where compute nodes take no logins",
		link.ErrNoAnswer, c.Address, strings.Join(tried, " and "))
}
