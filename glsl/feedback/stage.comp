// Runs a piece of a stage as compute.
layout(local_size_x = FB_GROUP_SIZE) in;

uniform ivec2 fb_first; // vertex and instance
uniform ivec2 fb_count;
uniform ivec3 fb_lead;  // values bound ahead of the piece, for alignment

void main() {
    int item = int(gl_GlobalInvocationID.y * gl_NumWorkGroups.x * FB_GROUP_SIZE + gl_GlobalInvocationID.x);
    if (item < fb_count.x * fb_count.y) {
        int instance = fb_count.y > 1 ? item / fb_count.x : 0;
        int vertex = item - instance * fb_count.x;
        vertexID = fb_first.x + vertex;
        instanceID = fb_first.y + instance;
        fb_run(fb_lead + ivec3(vertex, instance, item));
    }
}
