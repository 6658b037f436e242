// Package engine is the thin layer over OpenGL 4.3 that all of Vitrine's GPU work goes through.
//
// A Device and what it makes belong to one thread. Open ties one to the calling goroutine;
// a Worker gives it a thread of its own.
package engine

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-gl/gl/v4.3-core/gl"

	"vitrine/internal/egl"
)

// Context is an OpenGL context, from a window or from EGL.
type Context interface {
	// MakeCurrent binds the context to the calling thread.
	MakeCurrent() error
	// Release unbinds it for good.
	Release()
}

// Options configure a Device. The zero value is a headless device with all that the driver offers.
type Options struct {
	// Context is the context to use and, in the end, release. Nil makes a headless one.
	Context Context
	// Limits lowers each of the device's limits for which it is not zero.
	Limits Limits
	// CoreOnly hides the extensions: Has reports none, and shaders see CORE_ONLY defined.
	CoreOnly bool
}

// Info names a device.
type Info struct {
	Renderer string
	Version  string
	Software bool // the shaders run on the CPU
}

// Device makes and runs everything on one GPU. Info, Limits and Usage may be read from any goroutine.
type Device struct {
	Info   Info
	Limits Limits

	context     Context
	coreOnly    bool
	extensions  map[string]bool
	programs    map[string]*Program
	shared      map[any]any
	vertexArray uint32
	placeholder *Target // transform feedback needs a complete framebuffer
	onYield     func()

	bytes, objects atomic.Int64
}

// UnsupportedError says that the machine offers no OpenGL 4.3.
type UnsupportedError struct{ Found string }

func (e *UnsupportedError) Error() string {
	return "Vitrine needs OpenGL 4.3 but found " + e.Found + ". Update the graphics driver, or install Mesa " +
		"(libgl1-mesa-dri and libegl-mesa0 on Debian and Ubuntu) and set LIBGL_ALWAYS_SOFTWARE=1 to run without a GPU"
}

var loadFunctions = sync.OnceValue(gl.Init)

// Open makes a device and locks the calling goroutine to its thread until Close.
func Open(opts Options) (*Device, error) {
	if opts.Context == nil {
		headless, err := egl.New()
		if err != nil {
			return nil, &UnsupportedError{Found: err.Error()}
		}
		opts.Context = headless
	}
	runtime.LockOSThread()
	d := &Device{context: opts.Context, coreOnly: opts.CoreOnly, programs: map[string]*Program{}, shared: map[any]any{}}
	if err := d.start(opts.Limits); err != nil {
		d.context.Release()
		runtime.UnlockOSThread()
		return nil, err
	}
	return d, nil
}

func (d *Device) start(lowered Limits) (err error) {
	if err := d.context.MakeCurrent(); err != nil {
		return &UnsupportedError{Found: err.Error()}
	}
	if err := loadFunctions(); err != nil {
		return &UnsupportedError{Found: "a driver without " + err.Error()}
	}
	d.Info = Info{Renderer: gl.GoStr(gl.GetString(gl.RENDERER)), Version: gl.GoStr(gl.GetString(gl.VERSION))}
	d.Info.Software = strings.Contains(d.Info.Renderer, "llvmpipe") || strings.Contains(d.Info.Renderer, "softpipe")
	if 10*integer(gl.MAJOR_VERSION)+integer(gl.MINOR_VERSION) < 43 {
		return &UnsupportedError{Found: fmt.Sprintf("OpenGL %s on %s", d.Info.Version, d.Info.Renderer)}
	}
	d.extensions = map[string]bool{}
	for i := range integer(gl.NUM_EXTENSIONS) {
		d.extensions[gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i)))] = true
	}
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	gl.PixelStorei(gl.PACK_ALIGNMENT, 1)
	gl.Enable(gl.PROGRAM_POINT_SIZE)
	gl.GenVertexArrays(1, &d.vertexArray)
	gl.BindVertexArray(d.vertexArray)
	d.Limits = readLimits().lowered(lowered)
	d.placeholder, err = d.NewTarget(TargetDesc{Width: 1, Height: 1})
	d.bytes.Store(0)
	d.objects.Store(0)
	return err
}

// Close releases the context, and with it all that the device made.
func (d *Device) Close() {
	d.context.Release()
	runtime.UnlockOSThread()
}

// Has reports whether the device offers an extension, such as "GL_ARB_buffer_storage".
func (d *Device) Has(extension string) bool { return !d.coreOnly && d.extensions[extension] }

// Once returns the value kept on the device under key, and calls create only while there is none.
func Once[T any](d *Device, key any, create func() (T, error)) (T, error) {
	if kept, ok := d.shared[key].(T); ok {
		return kept, nil
	}
	value, err := create()
	if err == nil {
		d.shared[key] = value
	}
	return value, err
}

// Usage is what a device holds.
type Usage struct {
	Bytes   int // in buffers and textures
	Objects int // buffers and textures
}

// Usage returns what has been made and not yet released.
func (d *Device) Usage() Usage {
	return Usage{Bytes: int(d.bytes.Load()), Objects: int(d.objects.Load())}
}

// ErrOutOfMemory is wrapped by the error of an allocation that the GPU has no room for.
var ErrOutOfMemory = errors.New("out of GPU memory")

// allocate runs create, which makes one object of size bytes, and accounts for it if it succeeds.
func (d *Device) allocate(size int, create func()) error {
	err := ErrOutOfMemory
	if d.Limits.Memory == 0 || d.Usage().Bytes+size <= d.Limits.Memory {
		create()
		err = check("allocating")
	}
	if errors.Is(err, ErrOutOfMemory) {
		return fmt.Errorf("%w: %d MB more are needed beside the %d MB in use; close a dataset and try again",
			err, size/1e6+1, d.Usage().Bytes/1e6)
	}
	if err == nil {
		d.bytes.Add(int64(size))
		d.objects.Add(1)
	}
	return err
}

func (d *Device) freed(size int) {
	d.bytes.Add(-int64(size))
	d.objects.Add(-1)
}

// check turns OpenGL's error flag into an error.
func check(doing string) (err error) {
	const kinds = 8 // a driver may keep a flag for each, and a lost context never clears its own
	for range kinds {
		switch code := gl.GetError(); {
		case code == gl.NO_ERROR:
			return err
		case code == gl.OUT_OF_MEMORY:
			err = ErrOutOfMemory
		case err == nil:
			err = fmt.Errorf("OpenGL error %#04x while %s", code, doing)
		}
	}
	return err
}

func integer(name uint32) int {
	var value int64
	gl.GetInteger64v(name, &value)
	return int(value)
}
