package link

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"image"
	"io"
	"math"
	"net"
	"slices"
	"testing"
	"time"

	"vitrine/engine/data"
)

// recording is a connection that reads what was said, and keeps what is written.
type recording struct {
	net.Conn
	said    io.Reader
	written bytes.Buffer
}

func (r *recording) Read(p []byte) (int, error)      { return r.said.Read(p) }
func (r *recording) Write(p []byte) (int, error)     { return r.written.Write(p) }
func (r *recording) SetReadDeadline(time.Time) error { return nil }

func recordedViewer(said []byte) (*Viewer, *recording) {
	conn, s := &recording{said: bytes.NewReader(said)}, NewServer(About{})
	s.Events = make(chan Event, len(said)+16)
	v := newViewer(s, conn, false, true)
	v.settling = time.NewTimer(settled)
	return v, conn
}

func hear(stream []byte) (*Client, error) {
	c := &Client{About: About{Ranks: make([]Process, 2)}, in: bufio.NewReader(bytes.NewReader(stream)), snapshots: make(chan *data.Particles, 1)}
	return c, c.listen()
}

// checkHeard holds a client to what the monitor relies on, whatever it has heard.
func checkHeard(t *testing.T, stream []byte) {
	c, err := hear(stream)
	if err == nil || err.Error() == "" {
		t.Error("it ends for no reason")
	}
	if f := c.frame; f != nil && (f.Picture.Rect.Empty() || !f.Picture.Rect.In(image.Rectangle{Max: Fit(f.View.Size)})) {
		t.Errorf("a frame of %v has a picture of %v", f.View.Size, f.Picture.Rect)
	}
	if s := c.status; s != nil && (len(s.Loads) != 2 || slices.ContainsFunc(s.Spans, func(s Span) bool { return uint(s.Rank) > 1 || uint(s.Stage) >= uint(StageCount) })) {
		t.Errorf("%+v", s)
	}
}

func conversation(t testing.TB) []byte {
	v, conn := recordedViewer(nil)
	picture, spans := speckled(image.Pt(9, 35)), []Span{{End: 1}, {Rank: 1, End: 2}, {Stage: Render, End: 3}}
	picture.Pix = append(slices.Clone(blackRow[:32*picture.Stride]), picture.Pix[32*picture.Stride:]...)
	v.far = false
	for _, err := range []error{
		v.sendStatus(Status{Loads: make([]Load, 2), Spans: spans[:2]}), v.sendStatus(Status{Loads: make([]Load, 2), Spans: spans[1:]}),
		v.sendFrame(&Frame{Caption: Caption{View: View{Size: picture.Rect.Size(), Moving: true}}, Picture: picture}),
		v.sendFrame(&Frame{Caption: Caption{View: View{Size: picture.Rect.Size()}}, Picture: picture}),
		writePacked(v.out, kindSnapshot, snapshotHeader{Count: 1, IDs: 1}), write(v.out, kindChunk, make([]byte, 40)),
		writeJSON(v.out, kindEnd, EndError{Reason: "done"}), v.out.Flush(),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := hear(conn.written.Bytes())
	if err.Error() != "done" || !slices.Equal(c.status.Spans, spans[1:]) || !slices.Equal(c.frame.Picture.Pix, picture.Pix) || len(c.snapshots) != 1 {
		t.Fatalf("the conversation is misheard: %v", err)
	}
	return conn.written.Bytes()
}

func FuzzStreamToAViewer(f *testing.F) {
	f.Add(conversation(f))
	f.Fuzz(checkHeard)
}

// Headers are compressed, which keeps a fuzzer of the stream from their fields.
func FuzzHeaders(f *testing.F) {
	f.Add(byte(kindStatus), `{"Loads":[{},{}],"Spans":[{"Rank":1,"Stage":4}],"Kept":1}`, []byte{})
	f.Add(byte(kindSnapshot), `{"Count":1,"IDs":1}`, append([]byte{byte(kindChunk), 40, 0, 0, 0}, make([]byte, 40)...))
	f.Add(byte(kindSnapshot), `{"Count":-1,"IDs":-1}`, []byte{})
	f.Add(byte(kindFrame), `{"View":{"Size":{"X":9,"Y":70}},"Halvings":1,"Strips":[0,0],"Boxes":[{},{}]}`, []byte{})
	f.Add(byte(kindFrame), `{"View":{"Size":{"X":9,"Y":7}},"Strips":[-1]}`, []byte{})
	f.Add(byte(kindRefinement), `{"View":{"Size":{"X":9,"Y":7}},"Lossless":true,"Strips":[1]}`, []byte{byte(kindChunk), 1, 0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, k byte, header string, rest []byte) {
		var stream bytes.Buffer
		if writePacked(&stream, kind(k), json.RawMessage(header)) == nil {
			checkHeard(t, append(stream.Bytes(), rest...))
		}
	})
}

func FuzzStreamFromAViewer(f *testing.F) {
	for _, command := range []string{`{"View":{"Size":{"X":-5,"Y":99999999999},"exposure":1e300,"Alone":-3},"Taken":7}`, `{"Paused":true,"Physics":{"TimeStep":1}}`} {
		var stream bytes.Buffer
		_ = write(&stream, kindArrived, binary.LittleEndian.AppendUint64(nil, math.MaxUint64))
		_ = write(&stream, kindInsist, nil)
		_ = write(&stream, kindCommand, []byte(command))
		f.Add(stream.Bytes())
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		v, _ := recordedViewer(stream)
		_, _ = v.gauge.Write(make([]byte, 4000))
		v.listen()
		close(v.server.Events)
		for e := range v.server.Events {
			if c := e.Command; c.Taken != 0 || c.View != nil && (Fit(c.View.Size) != c.View.Size || math.Abs(c.View.Exposure) > MostExposure) {
				t.Errorf("%+v, %+v", c, c.View)
			}
		}
		if v.gauge.carries(time.Second) <= 0 {
			t.Error("the link seems to carry nothing")
		}
	})
}

// A size that the server has fitted must be one that the viewer takes.
func FuzzFit(f *testing.F) {
	f.Add(1<<62, 3)
	f.Add(9001, 5003)
	f.Fuzz(func(t *testing.T, x, y int) {
		if size := Fit(image.Pt(x, y)); Fit(size) != size || max(size.X, size.Y) > MostSide || size.X*size.Y > MostPixels || min(size.X, size.Y) < 1 {
			t.Errorf("it gives %v, and then %v", size, Fit(size))
		}
	})
}

func FuzzStrip(f *testing.F) {
	size := image.Pt(17, 9)
	for _, quality := range []int{lossless, 50} {
		strips, _ := encode(speckled(size), quality)
		f.Add(strips[0], quality == lossless)
	}
	f.Fuzz(func(t *testing.T, strip []byte, isLossless bool) {
		picture, err := decode([][]byte{strip}, size, isLossless)
		if err != nil {
			return
		}
		strips, _ := encode(picture, lossless)
		if again, err := decode(strips, size, true); err != nil || !picture.Opaque() || !slices.Equal(again.Pix, picture.Pix) {
			t.Errorf("what it decodes is not opaque, or does not travel unchanged: %v", err)
		}
	})
}
