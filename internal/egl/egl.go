// Package egl makes OpenGL contexts that need no window system.
package egl

/*
#cgo CFLAGS: -DEGL_NO_X11
#cgo LDFLAGS: -lEGL
#include <EGL/egl.h>
#include <EGL/eglext.h>

enum { maxDevices = 64 };

static int listDisplays(EGLDisplay *displays) {
	PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	PFNEGLGETPLATFORMDISPLAYEXTPROC open = (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
	EGLDeviceEXT devices[maxDevices];
	EGLint count = 0;
	if (!query || !open || !query(maxDevices, devices, &count)) return 0;
	for (int i = 0; i < count; i++) displays[i] = open(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
	return count;
}

static EGLContext createContext(EGLDisplay display, EGLContext share, int major, int minor) {
	EGLint attributes[] = {
		EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE,
	};
	eglBindAPI(EGL_OPENGL_API);
	return eglCreateContext(display, EGL_NO_CONFIG_KHR, share, attributes);
}

static EGLint makeCurrent(EGLDisplay display, EGLContext context) {
	eglBindAPI(EGL_OPENGL_API);
	eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
	return eglGetError();
}
*/
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"
)

// Context is an OpenGL context with no surface.
type Context struct {
	display C.EGLDisplay
	handle  C.EGLContext
	version version
}

type version struct{ major, minor C.int }

// versions ends with any at all, so that the caller can tell the user what the driver offers.
var versions = []version{{4, 3}, {1, 0}}

// displays stay initialised for good: EGL does not count the users of a display.
var displays = sync.OnceValue(func() []C.EGLDisplay {
	found := make([]C.EGLDisplay, C.maxDevices)
	var usable []C.EGLDisplay
	for _, display := range found[:C.listDisplays(unsafe.SliceData(found))] {
		if C.eglInitialize(display, nil, nil) == C.EGL_TRUE {
			usable = append(usable, display)
		}
	}
	return usable
})

// New makes a context on the first device that offers OpenGL 4.3 core, or failing that an older one.
// Drivers list their GPUs before the software renderer.
func New() (*Context, error) {
	for _, v := range versions {
		for _, display := range displays() {
			if handle := C.createContext(display, nil, v.major, v.minor); handle != nil {
				return &Context{display, handle, v}, nil
			}
		}
	}
	return nil, errors.New("no OpenGL driver")
}

// Share makes a second context that sees the textures and buffers of c.
func (c *Context) Share() (*Context, error) {
	handle := C.createContext(c.display, c.handle, c.version.major, c.version.minor)
	if handle == nil {
		return nil, errors.New("the OpenGL driver gives no second, shared context")
	}
	return &Context{c.display, handle, c.version}, nil
}

// MakeCurrent binds the context to the calling thread, which must be locked.
func (c *Context) MakeCurrent() error {
	if code := C.makeCurrent(c.display, c.handle); code != C.EGL_SUCCESS {
		return fmt.Errorf("an OpenGL context that cannot be used (EGL error %#x)", int(code))
	}
	return nil
}

// Release unbinds the context from the calling thread and destroys it.
func (c *Context) Release() {
	C.makeCurrent(c.display, nil)
	C.eglDestroyContext(c.display, c.handle)
}
