#!/usr/bin/env bash
# How these models were written. Run it only with the seedner of commit e16f217, from the project's root.
set -euo pipefail
here=tests/data/format-1
for method in auto emboot pu; do
    model=$here/$method
    case $method in
        emboot) options=(--set rounds=3 --set names_per_round=3) ;;
        pu) options=(--set classes=8 --set class_models=1) ;;
        *) options=() ;;
    esac
    python -m seedner learn examples/docs/01-* examples/docs/21-* examples/docs/22-* \
        --seeds examples/seeds.yaml --method $method "${options[@]}" --out $model
    printf 'name,answer,corrected\nNorwich,CITY,\nMonday,OTHER,\nEngland,?,\nLindquarry,COMPANY,Lindquarry Capital\n' > $here/sheet.csv
    python -m seedner answer $model $here/sheet.csv
    rm $here/sheet.csv
    # These edits are left as an editor saves them: no later command has taken them in.
    printf 'Zembrak Ltd,COMPANY\nLeeds,OTHER\n' >> $model/lexicon.csv
    sed -i '/^Osaka,/d' $model/lexicon.csv
    printf '# Additives\nends with "mab" => INGREDIENT 0.9\n' >> $model/rules.txt
    for mode in accurate fast rules; do
        [[ $mode == fast && $method != auto ]] && continue
        python -m seedner tag $model examples/docs/0[12]-* --mode $mode --to csv |
            python -c 'import csv, sys; [print(r["start"], r["end"], r["label"]) for r in csv.DictReader(sys.stdin)]' \
            > $here/$method-$mode.txt
    done
done
