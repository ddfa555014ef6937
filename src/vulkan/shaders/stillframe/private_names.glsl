// Included before the library's code and after it, this keeps the library's everyday words out of
// the way of a material's own names.

#ifndef view
#define additive stillframe_additive
#define backdrop stillframe_backdrop
#define billboard stillframe_billboard
#define blended stillframe_blended
#define cascades stillframe_cascades
#define displaced stillframe_displaced
#define environment stillframe_environment
#define extras stillframe_extras
#define lines stillframe_lines
#define lit stillframe_lit
#define masked stillframe_masked
#define morph stillframe_morph
#define place stillframe_place
#define points stillframe_points
#define project stillframe_project
#define radiance stillframe_radiance
#define reflected stillframe_reflected
#define shade stillframe_shade
#define skinned stillframe_skinned
#define times stillframe_times
#define transmitted stillframe_transmitted
#define view stillframe_view
#else
#undef additive
#undef backdrop
#undef billboard
#undef blended
#undef cascades
#undef displaced
#undef environment
#undef extras
#undef lines
#undef lit
#undef masked
#undef morph
#undef place
#undef points
#undef project
#undef radiance
#undef reflected
#undef shade
#undef skinned
#undef times
#undef transmitted
#undef view
#endif
