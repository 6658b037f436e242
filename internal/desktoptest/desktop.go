// Package desktoptest gives a test an X server of its own, and drops files on the windows there.
package desktoptest

import (
	"bufio"
	"image"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Desktop is a virtual screen with no window manager.
type Desktop struct {
	// Display is the value for the DISPLAY variable.
	Display string

	t    testing.TB
	conn *xgb.Conn
	root xproto.Window
}

// Start runs Xvfb for the length of a test.
func Start(t testing.TB) *Desktop {
	t.Helper()
	if _, err := exec.LookPath("Xvfb"); err != nil {
		t.Skip("Xvfb is not installed; `make test` installs it")
	}
	xgb.Logger.SetOutput(io.Discard)
	d := &Desktop{t: t}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp")
	out, err := server.StdoutPipe()
	d.check(err)
	d.check(server.Start())
	t.Cleanup(func() {
		d.check(server.Process.Signal(os.Interrupt))
		d.check(server.Wait())
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	d.check(err)
	d.Display = ":" + strings.TrimSpace(number)
	d.conn, err = xgb.NewConnDisplay(d.Display)
	d.check(err)
	t.Cleanup(d.conn.Close)
	d.root = xproto.Setup(d.conn).DefaultScreen(d.conn).Root
	return d
}

func (d *Desktop) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// Do runs xdotool, and returns what it prints.
func (d *Desktop) Do(args ...string) string {
	d.t.Helper()
	tool := exec.CommandContext(d.t.Context(), "xdotool", args...)
	tool.Env = append(os.Environ(), "DISPLAY="+d.Display, "LC_ALL=C.UTF-8")
	out, _ := tool.Output() // a search that finds nothing fails, and prints nothing
	return strings.TrimSpace(string(out))
}

// Until polls for a condition. The time limit only ends a hang.
func (d *Desktop) Until(what string, holds func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Window waits for a visible window whose title matches a pattern.
func (d *Desktop) Window(title string) (id uint32) {
	d.t.Helper()
	d.Until("a window is called "+title, func() bool {
		found, err := strconv.ParseUint(d.Do("search", "--onlyvisible", "--limit", "1", "--name", title), 10, 32)
		id = uint32(found)
		return err == nil
	})
	return id
}

// Bright counts the pixels in a part of the screen that are brighter than half.
func (d *Desktop) Bright(r image.Rectangle) (count int) {
	d.t.Helper()
	shot, err := xproto.GetImage(d.conn, xproto.ImageFormatZPixmap, xproto.Drawable(d.root),
		int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy()), ^uint32(0)).Reply()
	d.check(err)
	for green := 1; green < len(shot.Data); green += 4 {
		count += int(shot.Data[green] >> 7)
	}
	return count
}

func (d *Desktop) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()
	d.check(err)
	return reply.Atom
}

// Drop plays a file manager's part of the XDND protocol, for a file let go over a window.
func (d *Desktop) Drop(window uint32, path string) {
	d.t.Helper()
	source, err := xproto.NewWindowId(d.conn)
	d.check(err)
	xproto.CreateWindow(d.conn, 0, source, d.root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	xproto.SetSelectionOwner(d.conn, source, d.atom("XdndSelection"), xproto.TimeCurrentTime)
	tell := func(message string, a, b, c, e uint32) {
		event := xproto.ClientMessageEvent{
			Format: 32, Window: xproto.Window(window), Type: d.atom(message),
			Data: xproto.ClientMessageDataUnionData32New([]uint32{uint32(source), a, b, c, e}),
		}
		xproto.SendEvent(d.conn, false, xproto.Window(window), 0, string(event.Bytes()))
	}
	const version, place = 5, 400<<16 | 300
	tell("XdndEnter", version<<24, uint32(d.atom("text/uri-list")), 0, 0)
	tell("XdndPosition", 0, place, 0, uint32(d.atom("XdndActionCopy")))
	tell("XdndDrop", 0, 0, 0, 0)
	d.Until("the window asks for the file", func() bool {
		event, _ := d.conn.PollForEvent()
		asked, ok := event.(xproto.SelectionRequestEvent)
		if ok {
			list := (&url.URL{Scheme: "file", Path: path}).String() + "\r\n"
			xproto.ChangeProperty(d.conn, xproto.PropModeReplace, asked.Requestor, asked.Property, asked.Target, 8, uint32(len(list)), []byte(list))
			answer := xproto.SelectionNotifyEvent{Requestor: asked.Requestor, Selection: asked.Selection, Target: asked.Target, Property: asked.Property}
			xproto.SendEvent(d.conn, false, asked.Requestor, 0, string(answer.Bytes()))
		}
		return ok
	})
}
