// One pass of a Stockham FFT along one axis of the mesh, which is padded to twice its size so that it does not wrap.
// A thread takes RADIX values of a line. What is known to be zero is not read, and what is not wanted is not written.
layout(local_size_x = 64) in;

layout(std430) readonly buffer From { vec2 from[]; };
layout(std430) writeonly buffer To { vec2 to[]; };
layout(std430) readonly buffer Spectrum { vec2 spectrum[]; };
uniform ivec3 threads, along; // along is the unit vector of the axis
uniform ivec3 fromSteps, toSteps;
uniform int period, done;     // the length of a line, and the product of the radixes of earlier passes
uniform int given, wanted;    // how much of a line is not zero, and how much is needed
uniform bool mirrored;        // the rest of the line is not zero, but the conjugate of what is given

vec2 times(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
vec2 turn(float fraction) { return vec2(cos(6.28318531 * fraction), -sin(6.28318531 * fraction)); }
int indexOf(ivec3 at, ivec3 steps) { return at.x * steps.x + at.y * steps.y + at.z * steps.z; }

void transform4(inout vec2 a, inout vec2 b, inout vec2 c, inout vec2 d) {
	vec2 sum = a + c, gap = a - c, odd = b + d, turned = vec2(b.y - d.y, d.x - b.x);
	a = sum + odd;
	b = gap + turned;
	c = sum - odd;
	d = gap - turned;
}

const int ROWS = RADIX / 4;

void main() {
	int id = int(gl_GlobalInvocationID.x);
	ivec3 at = ivec3(id % threads.x, id / threads.x % threads.y, id / (threads.x * threads.y));
	if (at.z >= threads.z) return;
	int j = indexOf(at, along), phase = j % done;
	ivec3 line = at - j * along;

	vec2 v[RADIX], twiddle = vec2(1, 0), twist = turn(float(phase) / float(done * RADIX));
	for (int r = 0; r < RADIX; r++) {
		int k = j + r * (period / RADIX);
		bool beyond = k >= given;
		int i = indexOf(line + (beyond ? period - k : k) * along, fromSteps);
		vec2 value = !beyond || mirrored ? from[i] : vec2(0);
#if FILTER
		// Taking the conjugate here makes the passes that follow the inverse transform.
		value *= spectrum[i].x * vec2(1, -1);
#endif
		v[r] = times(value * vec2(1, beyond ? -1 : 1), twiddle);
		twiddle = times(twiddle, twist);
	}

	// The values as ROWS by 4: transform across, twiddle, and transform down.
	for (int r = 0; r < ROWS; r++) transform4(v[r], v[r + ROWS], v[r + 2 * ROWS], v[r + 3 * ROWS]);
	for (int r = 0; r < RADIX; r++) v[r] = times(v[r], turn(float(r % ROWS * (r / ROWS)) / float(RADIX)));
	for (int c = 0; c < 4; c++) {
#if RADIX == 16
		transform4(v[4 * c], v[4 * c + 1], v[4 * c + 2], v[4 * c + 3]);
#elif RADIX == 8
		vec2 first = v[2 * c];
		v[2 * c] += v[2 * c + 1];
		v[2 * c + 1] = first - v[2 * c + 1];
#endif
	}

	for (int r = 0; r < RADIX; r++) {
		int k = (j - phase) * RADIX + phase + (r / ROWS + 4 * (r % ROWS)) * done;
		if (k < wanted) to[indexOf(line + k * along, toSteps)] = v[r];
	}
}
