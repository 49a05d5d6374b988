#!/usr/bin/env bash
# Prints the licence of every crate that moodroom is built from, on any system. It fails if one is not allowed, or
# if one that is under neither MIT nor Apache-2.0 has no credit in docs/credits.md.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

our_own=(MIT Apache-2.0)
allowed=("${our_own[@]}" BSD-2-Clause BSD-3-Clause BSL-1.0 CC0-1.0 CDLA-Permissive-2.0 ISC MPL-2.0 OFL-1.1
    Ubuntu-font-1.0 Unicode-3.0 Zlib)

# Whether some licences satisfy an SPDX expression.
satisfy() {
    local expression=${1//\// OR } word sum=
    expression=${expression//(/ ( }
    for word in ${expression//)/ ) }; do
        case $word in
        OR) sum+='||' ;;
        AND | WITH) sum+='&&' ;;
        '(' | ')') sum+=$word ;;
        *) [[ " ${*:2} " == *" $word "* ]] && sum+=1 || sum+=0 ;;
        esac
    done
    ((sum))
}

crates=$(cargo tree --workspace --exclude moodroom-fuzz --locked --all-features --target all --edges normal,build --prefix none --format '{p}|{l}')
status=0
while IFS='|' read -r crate licence; do
    name=${crate%% *}
    printf '%-48s %s\n' "${crate%% (*}" "$licence"
    if ! satisfy "$licence" "${allowed[@]}"; then
        echo "licences: $name is under ${licence:-no stated licence}, which is not allowed" >&2
        status=1
    elif ! satisfy "$licence" "${our_own[@]}" && ! grep -qE "\`($name|${name%%[-_]*}\*)\`" docs/credits.md; then
        echo "licences: $name is under $licence, so docs/credits.md must name it" >&2
        status=1
    fi
done < <(sed -e 's/ (\*)$//' -e '/^$/d' <<<"$crates" | sort -u)
exit $status
