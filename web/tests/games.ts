// Records for the tests.

/** Black gives a man away at its third move. */
export const PDN = `[Event "<img src=x onerror=alert(1)>"]
[Black "Ann </script><b>"]
[White "Ben"]
[Result "0-1"]

1. 11-15 23-19 2. 8-11 {A <i>note</i> & more} 22-17 3. 12-16 19x12 4. 9-13 17-14 5. 10x17 21x14 0-1

[Black "Cy"]
[White "Di"]

1. 9-13 22-18 *

[Black "Bad"]

1. 11-18 *
`;

/** Black's last move is a double three. */
export const FOUL =
  "(;FF[4]GM[4]SZ[15]RU[Renju]PB[Bo]PW[Wu];B[gh];W[aa];B[ih];W[ac];B[hg];W[oa];B[hi];W[oo];B[hh])";

export const MAT = ` 3 point match

 Game 1
 Ann : 0                             Ben : 0
  1) 31: 24/23 24/21                 61: 13/7 8/7
  2) 65: 8/2 8/3                      Doubles => 2
  3)  Drops                           Wins 1 point

 Game 2
 Ann : 0                             Ben : 1
  1) 61: 13/7 8/7                    53: 8/3 6/3
  2)  Doubles => 2                    Drops
      Wins 1 point
`;
