-- Adds `probability` to each row of the table `input`. Written by reportgen.
SELECT *, 1 / (1 + EXP(-(
  2.5895348794355826e0
  + CASE
    WHEN COALESCE(LOWER(TRIM(CAST(input."Months" AS VARCHAR))), '') IN ('', 'nan', 'na', 'n/a', 'null', 'none', '-', '?') THEN -1.4544779181697103e0
    ELSE -0.042778762299109124e0 * CAST(input."Months" AS DOUBLE PRECISION)
  END
  + CASE
    WHEN COALESCE(LOWER(TRIM(CAST(input."Spend" AS VARCHAR))), '') IN ('', 'nan', 'na', 'n/a', 'null', 'none', '-', '?') THEN -0.7961982287920375e0
    WHEN CAST(input."Spend" AS DOUBLE PRECISION) < 510.0e0 THEN -2.092037448106368e0
    ELSE 0.0e0
  END
  + CASE
    WHEN COALESCE(LOWER(TRIM(CAST(input."Plan" AS VARCHAR))), '') = '' THEN -0.5403679111729531e0
    WHEN LOWER(TRIM(CAST(input."Plan" AS VARCHAR))) IN (LOWER('Bronze')) THEN 0.0e0
    WHEN LOWER(TRIM(CAST(input."Plan" AS VARCHAR))) IN (LOWER('Gold')) THEN -2.2848319334965583e0
    WHEN LOWER(TRIM(CAST(input."Plan" AS VARCHAR))) IN (LOWER('Silver')) THEN 0.14931928126591765e0
    ELSE -0.5403679111729531e0
  END
))) AS probability
FROM input
