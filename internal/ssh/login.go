// Package ssh reads a file on another machine and reaches ports behind it, with the user's own ssh and its configuration.
//
// The commands that run there are constant. Paths and addresses go to them as lines of input, so no shell ever parses one.
package ssh

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// As for scp, a slash ahead of the colon makes a path local. No part may begin with a dash, which ssh would take for an option.
var place = regexp.MustCompile(`^(\w[\w.@+-]*@)?(?:(\w[\w.-]*)|\[([0-9A-Fa-f:.]+)\]):([^\n\x00]+)$`)

// Split cuts [USER@]HOST:PATH in two, if that is what the text is.
func Split(text string) (login, path string, ok bool) {
	parts := place.FindStringSubmatch(text)
	if parts == nil || strings.HasPrefix(parts[4], "//") { // a URL
		return "", "", false
	}
	return parts[1] + parts[2] + parts[3], parts[4], true
}

// Login is a session on another machine. Its tunnels share it, so that a password is asked for once.
type Login struct {
	// Host is what the machine calls itself, and File is the start of the file that was asked for.
	Host string
	File []byte

	name    string
	folder  string   // of the socket, if the shared connection is ours
	options []string // that lead to the shared connection
	session *process
}

// Marks set off what we asked for from whatever the user's start-up files print.
const (
	mark       = "--vitrine--"
	readScript = `sh -c 'IFS= read -r f; echo; echo ` + mark + `; uname -n; LC_ALL=C head -c 65536 -- "$f" || exit 1; echo; echo ` + mark + `; read -r f'`
)

// plain overrides what a configuration may hold for interactive use.
var plain = []string{"-T", "-x", "-o", "RemoteCommand=none", "-o", "ClearAllForwardings=yes", "-o", "ConnectTimeout=15", "-o", "ServerAliveInterval=5"}

// Open logs in and reads a file, whose path may be relative to the home folder. Ctx bounds only that.
func Open(ctx context.Context, name, path string) (_ *Login, err error) {
	l := &Login{name: name}
	defer func() {
		if err != nil {
			l.Close()
		}
	}()
	var master []string
	// A connection that the user shares already may have cost a second factor.
	if exec.CommandContext(ctx, "ssh", "-O", "check", "--", name).Run() != nil {
		if l.folder, err = os.MkdirTemp("", "vitrine-ssh-"); err != nil {
			return nil, err
		}
		l.options = []string{"-S", strings.ReplaceAll(filepath.Join(l.folder, "s"), "%", "%%")}
		master = []string{"-o", "ControlMaster=yes", "-o", "ControlPersist=no"}
	}
	if l.session, err = start(master, l.options, plain, []string{"--", name, readScript}); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { l.session.Close() })()
	fmt.Fprintln(l.session, strings.TrimPrefix(path, "~/")) // a failure shows in the reading
	in := bufio.NewReader(l.session)
	if _, err := readToMark(in); err != nil {
		return nil, explain(ctx, name, l.session.lastWords())
	}
	text, err := readToMark(in)
	if err != nil {
		if said := l.session.lastWords(); ctx.Err() == nil && strings.Contains(said, "head: ") {
			return nil, unreadable(said)
		}
		return nil, explain(ctx, name, l.session.lastWords())
	}
	host, file, _ := strings.Cut(text, "\n")
	l.Host, l.File = host, []byte(file)
	return l, nil
}

// readToMark takes a byte at a time, so that it leaves what follows the mark.
func readToMark(in io.Reader) (string, error) {
	const end, most = "\n" + mark + "\n", 1 << 20
	var text strings.Builder
	for !strings.HasSuffix(text.String(), end) {
		if _, err := io.CopyN(&text, in, 1); err != nil {
			return "", err
		} else if text.Len() > most {
			return "", io.ErrShortBuffer
		}
	}
	return strings.TrimSuffix(text.String(), end), nil
}

// Close logs out.
func (l *Login) Close() {
	if l.session != nil {
		l.session.Close()
	}
	if l.folder != "" {
		os.RemoveAll(l.folder)
	}
}
