// Runs a piece of a stage for transform feedback. The attributes are bound from the piece's start.
uniform ivec2 fb_first; // vertex and instance

void main() {
    vertexID = fb_first.x + gl_VertexID;
    instanceID = fb_first.y + gl_InstanceID;
    fb_run(ivec3(0));
}
