package ssh

import (
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
)

var (
	hostName    = regexp.MustCompile(`^\w[\w.-]*$`)
	hostAndPort = regexp.MustCompile(`^(\w[\w.-]*|\[[0-9A-Fa-f:.]+\]):\d+$`)
)

const hopScript = `sh -c 'read -r h; read -r a; echo; echo ` + mark + `; exec ssh -o BatchMode=yes -o ConnectTimeout=6 -W "$a" -- "$h"'`

// Route is a way to a port behind a login.
type Route struct {
	// Name completes "tried …".
	Name string
	open func(context.Context) (*process, error)
}

// Routes lists the ways to an address as the machine called node knows it, the likeliest first. Node may be empty.
func (l *Login) Routes(node, address string) ([]Route, error) {
	if !hostAndPort.MatchString(address) || node != "" && !hostName.MatchString(node) {
		return nil, errors.New("its host or address is no plain name or number")
	}
	var routes []Route
	host, _, _ := net.SplitHostPort(address)
	// The login node's own loopback is not the compute node's.
	there := node == "" || node == l.Host
	if there || !net.ParseIP(host).IsLoopback() {
		routes = append(routes, Route{"from " + l.Host, func(context.Context) (*process, error) {
			return start(shared, l.options, plain, []string{"-W", address, "--", l.name})
		}})
	}
	if there {
		return routes, nil
	}
	user := l.name[:strings.LastIndex(l.name, "@")+1]
	return append(routes,
		Route{"by ssh from " + l.Host + " to " + node, func(ctx context.Context) (*process, error) { return l.hop(ctx, node, address) }},
		Route{"by ssh -J to " + node, func(context.Context) (*process, error) {
			return start(plain, []string{"-S", "none", "-J", jumpName(l.name), "-W", address, "--", user + node})
		}},
	), nil
}

var shared = []string{"-o", "ControlMaster=no"}

// jumpName puts back the brackets of an IPv6 address.
func jumpName(login string) string {
	if at := strings.LastIndex(login, "@") + 1; strings.Contains(login, ":") {
		return login[:at] + "[" + login[at:] + "]"
	}
	return login
}

// hop uses the login node's ssh, which has the cluster's own keys.
func (l *Login) hop(ctx context.Context, node, address string) (*process, error) {
	p, err := start(shared, l.options, plain, []string{"--", l.name, hopScript})
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { p.Close() })()
	fmt.Fprintf(p, "%s\n%s\n", node, address) // a failure shows in the reading
	if _, err := readToMark(p); err != nil {
		return nil, errors.New(lastLine(p.lastWords()))
	}
	return p, nil
}

// Tunnel is a connection that an ssh process carries. Closing it ends that.
type Tunnel struct{ *process }

// Open starts a tunnel. Whether it leads anywhere shows on reading.
func (r Route) Open(ctx context.Context) (Tunnel, error) {
	p, err := r.open(ctx)
	return Tunnel{p}, err
}

// Failure closes a tunnel that has led nowhere, and says why.
func (t Tunnel) Failure() string { return lastLine(t.lastWords()) }
