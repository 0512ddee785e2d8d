// Macros that are no whole expressions, and tokens with no spaces between them.
#define V vec2//
#define H.5*
#define L for(i=0.;i++<
#define O(o,x)s=s o x;
#define E(x)+float(x)
#define N -
#define B(x)abs(x
void mainImage(out vec4 o,V u){float i,s;L 3.;)O(+,H 2.)O(*,N-2.)O(,)
o.g=B(s E(1)E(u.x>0.)))==8.?o++,o-=o,1.f:0.;}
