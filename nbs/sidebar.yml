website:
  sidebar:
    collapse-level: 1
    contents:
      - index.ipynb
      - section: "Open-LACU"
        contents:
          - 01_category_taxonomy.ipynb
          - 02_abc_vs_eabc.ipynb
          - 03_d_obs_construction.ipynb
          - 04_mixmatch_k_plus_1.ipynb
          - 05_reject_inference.ipynb
      - section: "ESA*"
        contents:
          - 06_esa_ensemble.ipynb
          - 07_label_propagation.ipynb
          - 08_gat.ipynb
      - section: "Beyond the papers"
        contents:
          - 10_background_share.ipynb
          - 11_few_labels.ipynb
          - 12_end_to_end.ipynb
          - 13_novelty_scores.ipynb
          - 14_reject_rate.ipynb
      - section: "After the first fit"
        contents:
          - 15_groups.ipynb
          - 16_suggest.ipynb
          - 17_audit.ipynb
          - 18_drift.ipynb
          - 19_report.ipynb
      - section: "Guides"
        contents:
          - 20_openlacu.ipynb
          - 21_esa_star.ipynb
          - 22_command_line.ipynb
          - 23_your_table.ipynb
          - 24_your_images.ipynb
          - 25_your_texts.ipynb
          - 26_the_whole_loop.ipynb
          - 27_review_commands.ipynb
          - 28_large_piles.ipynb
          - 29_choosing_stages.ipynb
      - section: "Results"
        contents:
          - 30_results_open_lacu.ipynb
          - 31_results_esa.ipynb
          - 32_results_few_labels.ipynb
          - 33_results_review.ipynb
          - 34_results_speed.ipynb
          - 35_departures.ipynb
          - 36_when_not_to_use.ipynb
      - section: "Reference"
        contents:
          - 37_reference.ipynb
          - 38_command_reference.ipynb
          - 39_glossary.ipynb
      - section: "Inside: core"
        contents:
          - 40_labels.ipynb
          - 41_stages.ipynb
          - 42_files.ipynb
          - 43_blocks.ipynb
          - 44_devices.ipynb
          - 45_sampling.ipynb
          - 46_neighbours.ipynb
          - 47_diffusion.ipynb
          - 48_training.ipynb
          - 49_networks.ipynb
          - 50_augmentation.ipynb
          - 51_metrics.ipynb
          - 52_cluster.ipynb
      - section: "Inside: encoding and classifying"
        contents:
          - 53_rows.ipynb
          - 54_scaling.ipynb
          - 55_column_roles.ipynb
          - 56_table_encoder.ipynb
          - 57_images.ipynb
          - 58_pretrained.ipynb
          - 59_intake.ipynb
          - 60_profile.ipynb
          - 61_views.ipynb
          - 62_vote.ipynb
          - 63_forest.ipynb
      - section: "Inside: models"
        contents:
          - 64_adapters.ipynb
          - 65_recipes.ipynb
          - 66_estimator.ipynb
          - 67_summary.ipynb
          - 68_model_file.ipynb
      - section: "Inside: review"
        contents:
          - 69_plots.ipynb
          - 70_survey.ipynb
          - 71_traits.ipynb
          - 72_model_plots.ipynb
          - 73_report_page.ipynb
      - section: "Inside: benchmarks"
        contents:
          - 74_datasets.ipynb
          - 75_result_files.ipynb
          - 76_bench_open_lacu.ipynb
          - 77_ict.ipynb
          - 78_bench_esa.ipynb
          - 79_bench_few_label.ipynb
          - 80_bench_intents.ipynb
          - 81_bench_review.ipynb
          - 82_bench_speed.ipynb
          - 83_bench_networks.ipynb
      - section: "Inside: files and commands"
        contents:
          - 84_cells.ipynb
          - 85_table_files.ipynb
          - 86_parquet.ipynb
          - 87_sheets.ipynb
          - 88_sources.ipynb
          - 89_inputs.ipynb
          - 90_options.ipynb
          - 91_commands.ipynb
          - 92_predicting.ipynb
          - 93_review_work.ipynb
          - 94_bench_commands.ipynb
          - 95_demo.ipynb
      - section: "Inside: tests of the whole"
        contents:
          - 96_contract.ipynb
          - 96_sklearn_checks.ipynb
          - 97_faults.ipynb
          - 98_released.ipynb
          - 99_package.ipynb
